"""Serve the tools and workflows on loopback until interrupted."""

import argparse
import os
import signal
from contextlib import suppress

import yaml

from scripts import ROOT
from scripts.server import running_galaxy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8080)
    port = parser.parse_args().port
    print("Starting Galaxy, which takes a minute or two. Its logs are in .galaxy/", flush=True)
    with suppress(KeyboardInterrupt), running_galaxy(ROOT / ".galaxy", port) as galaxy:
        galaxy.configure_jobs(slots=os.cpu_count() or 1)
        for path in sorted(ROOT.glob("workflows/*/*.gxwf.yml")):
            workflow = yaml.safe_load(path.read_bytes())
            if not galaxy.api.workflows.get_workflows(name=workflow["label"]):
                galaxy.api.workflows.import_workflow_dict(workflow)
        print(f"Galaxy is at {galaxy.api.base_url}. Ctrl-C stops it.", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
