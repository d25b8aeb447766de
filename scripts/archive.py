"""The Tool Shed archive, which is what users install."""

import subprocess
import sys
import tarfile
from pathlib import Path

from scripts import ROOT

PLANEMO = Path(sys.executable).with_name("planemo")


def build(folder: Path) -> Path:
    """`planemo shed_build` would write beside the repository, so this asks for the upload's."""
    folder.mkdir(parents=True, exist_ok=True)
    tar_only = ["--tar_only", "--shed_target", "local"]  # A target is required, and not contacted.
    subprocess.run([PLANEMO, "shed_upload", *tar_only, ROOT], cwd=folder, check=True)
    return (folder / "shed_upload.tar.gz").replace(folder / "biosift.tar.gz")


def unpack_read_only(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    for path in [*folder.rglob("*"), folder]:
        path.chmod(0o555 if path.is_dir() else 0o444)


def make_writable(folder: Path) -> None:
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755)


if __name__ == "__main__":
    print(build(ROOT / "dist"))
