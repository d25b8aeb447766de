"""Serve the tools and workflows on loopback until interrupted."""

import argparse
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import yaml

from scripts import ROOT
from scripts.client import Galaxy
from scripts.server import running_galaxy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8080)
    port = parser.parse_args().port
    print("Starting Galaxy, which takes a minute or two. Its logs are in .galaxy/", flush=True)
    with suppress(KeyboardInterrupt), running_galaxy(ROOT / ".galaxy", port) as galaxy:
        galaxy.configure_jobs(slots=os.cpu_count() or 1)
        for path in sorted(ROOT.glob("workflows/*/*.gxwf.yml")):
            _keep_current(galaxy, path)
        print(f"Galaxy is at {galaxy.api.base_url}. Ctrl-C stops it.", flush=True)
        signal.pause()


def _keep_current(galaxy: Galaxy, path: Path) -> None:
    """A changed file becomes the workflow's newest version. Galaxy keeps the earlier ones."""
    workflow, imported = yaml.safe_load(path.read_bytes()), galaxy.state / path.name
    known = galaxy.api.workflows.get_workflows(name=workflow["label"])
    if not known:
        galaxy.api.workflows.import_workflow_dict(workflow)
    elif not imported.exists() or imported.read_bytes() != path.read_bytes():
        galaxy.api.workflows.update_workflow(known[0]["id"], workflow=workflow)
    shutil.copyfile(path, imported)


if __name__ == "__main__":
    main()
