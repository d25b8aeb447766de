"""An output folder that changes whole or not at all.

A hidden manifest says which job wrote each file. A run replaces the earlier run of its own
kind, moves another job's files out of its way, and never touches a study or a foreign file.
"""

import json
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from biosift.core.errors import InputError, quote
from biosift.core.naming import named

MANIFEST = ".biosift-files"
_LOCK = ".biosift-lock"
_STAGING = ".biosift-unfinished-"


def check_folder(folder: Path, job: str, names: Iterable[str], inputs: Sequence[Path]) -> None:
    """Refuse, before any work is done, a folder in which writing `names` would lose something."""
    try:
        folder.exists()
    except OSError as error:
        raise _unwritable(folder, error) from None
    home = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not home.is_dir() or not os.access(home, os.W_OK | os.X_OK):
        raise InputError(
            f"Cannot write to {quote(folder)}.", f"Give {named('out')} a writable folder."
        )
    try:
        _refuse_losses(folder, job, names, inputs)
    except InputError:
        if not (folder / _LOCK).exists():
            raise
        with FileLock(folder / _LOCK):  # Another run may have been halfway through its files.
            _refuse_losses(folder, job, names, inputs)


def _refuse_losses(folder: Path, job: str, names: Iterable[str], inputs: Sequence[Path]) -> None:
    ours = _manifest(folder)
    for name in names:
        path = folder / name
        if _is_one_of(path, inputs):
            raise InputError(
                f"{quote(path)} is an input of this run.", f"Choose another {named('out')}."
            )
        if job != ours.get(name, job) == "example" and path.exists():
            raise InputError(f"{quote(folder)} holds a study.", f"Choose another {named('out')}.")
        if os.path.lexists(path) and (name not in ours or path.is_dir()):
            raise InputError(
                f"{quote(path)} exists and biosift did not write it.",
                f"Move it, or choose another {named('out')}.",
            )


def write_folder(
    folder: Path, job: str, files: Mapping[str, bytes], inputs: Sequence[Path]
) -> list[str]:
    """Returns the subfolders into which other jobs' files were moved. Runs take turns."""
    check_folder(folder, job, files, inputs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK), _uninterrupted():
            _refuse_losses(folder, job, files, inputs)
            for leftover in folder.glob(f"{_STAGING}*"):  # From a run that was killed outright.
                shutil.rmtree(leftover, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as staging:
                return _replace(Path(staging, "new"), folder, job, files)
    except OSError as error:
        raise _unwritable(folder, error) from error


def _replace(new: Path, folder: Path, job: str, files: Mapping[str, bytes]) -> list[str]:
    owners = _manifest(folder)
    stale = [name for name, owner in owners.items() if owner == job and name not in files]
    aside = {
        name: f"earlier_{owners[name]}/{name}"
        for name in files
        if owners.get(name, job) != job and (folder / name).is_file()
    }
    owners = {aside.get(name, name): owner for name, owner in owners.items() if name not in stale}
    manifest = json.dumps(owners | dict.fromkeys(files, job), indent=0, sort_keys=True).encode()
    for name, content in {MANIFEST: manifest, **files}.items():
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        (new / name).write_bytes(content)
    _swap(new, folder, [MANIFEST, *files], stale, aside)
    return sorted({moved.partition("/")[0] for moved in aside.values()})


def _swap(
    new: Path, folder: Path, names: list[str], stale: list[str], aside: Mapping[str, str]
) -> None:
    """Only renames, which need no space. If one fails, the others are undone."""
    moves = [
        (folder / name, new.parent / f"old-{index}")
        for index, name in enumerate([*names, *stale, *aside.values()])
        if (folder / name).is_file() and name not in aside
    ]
    moves += [(folder / name, folder / moved) for name, moved in aside.items()]
    moves += [(new / name, folder / name) for name in names]
    done = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            done.append((source, target))
    except OSError:
        for source, target in reversed(done):
            target.replace(source)
        raise


def _is_one_of(path: Path, files: Sequence[Path]) -> bool:
    try:
        return any(path.samefile(file) for file in files if file.exists())
    except OSError:
        return False


def _unwritable(folder: Path, error: OSError) -> InputError:
    cause = f"Cannot write to {quote(folder)}: {error.strerror}. Nothing was changed."
    return InputError(cause, f"Free some space or choose another {named('out')}.")


def _manifest(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, AttributeError):
        listed = json.loads((folder / MANIFEST).read_bytes()).items()
        inside = folder.resolve()
        return {
            name: job
            for name, job in listed
            if job.isalpha() and inside in (folder / name).resolve().parents
        }
    return {}


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C and termination back until the block is over."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught: list[int] = []
    before = {
        number: signal.signal(number, lambda received, _: caught.append(received))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for received in caught[:1]:
            signal.raise_signal(received)
