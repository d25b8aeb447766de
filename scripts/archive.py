"""The Tool Shed archive, which is what users install."""

import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts import ROOT

PLANEMO = Path(sys.executable).with_name("planemo")


def build(folder: Path) -> Path:
    """`planemo shed_build` would write beside the repository, so this asks for the upload's."""
    folder.mkdir(parents=True, exist_ok=True)
    tar_only = ["--tar_only", "--shed_target", "local"]  # A target is required, and not contacted.
    subprocess.run([PLANEMO, "shed_upload", *tar_only, ROOT], cwd=folder, check=True)
    return (folder / "shed_upload.tar.gz").replace(folder / "biosift.tar.gz")


@contextmanager
def unpacked_read_only(archive: Path, folder: Path) -> Iterator[None]:
    _remove(folder)  # A server that was killed outright leaves it behind.
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    for path in [*folder.rglob("*"), folder]:
        path.chmod(0o555 if path.is_dir() else 0o444)
    try:
        yield
    finally:
        _remove(folder)


def make_writable(folder: Path) -> None:
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755)


def _remove(folder: Path) -> None:
    if folder.exists():
        make_writable(folder)
        shutil.rmtree(folder)


if __name__ == "__main__":
    print(build(ROOT / "dist"))
