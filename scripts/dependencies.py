"""How the local Galaxy meets the tools' <requirements>. Each function gives its settings."""

import shlex
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from galaxy.tool_util.deps.conda_util import CondaTarget, hash_conda_packages

from scripts import ROOT


def from_virtual_environment(folder: Path) -> dict[str, Any]:
    """The requirement `python` puts .venv-tools on the PATH, which holds all the others."""
    package = folder / "python" / "venv"
    package.mkdir(parents=True, exist_ok=True)
    programs = shlex.quote(str(ROOT / ".venv-tools" / "bin"))
    (package / "env.sh").write_text(f'export PATH={programs}:"$PATH"\n')
    if not (default := package.with_name("default")).exists():
        default.symlink_to(package.name)
    return {"dependency_resolvers": [{"type": "galaxy_packages", "versionless": True}]}


def from_conda(folder: Path) -> dict[str, Any]:
    """The pinned packages of conda-forge, in the environment where Galaxy's resolver looks."""
    pins = ElementTree.parse(ROOT / "macros.xml").iter("requirement")
    targets = [CondaTarget(str(pin.text), pin.get("version")) for pin in pins]
    prefix = folder / "conda"
    _create(prefix, ["conda"])
    environment = prefix / "envs" / f"mulled-v1-{hash_conda_packages(targets)}"
    _create(environment, [target.package_specifier for target in targets])
    return {"conda_prefix": str(prefix), "dependency_resolvers": [{"type": "conda"}]}


def _create(prefix: Path, packages: list[str]) -> None:
    create = ["micromamba", "create", "--yes", "--quiet", "--override-channels"]
    subprocess.run([*create, "-c", "conda-forge", "-p", str(prefix), *packages], check=True)
