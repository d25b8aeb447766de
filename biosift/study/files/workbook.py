"""A workbook's sheets as tab-separated text.

A small file can unpack to any size, and the library cannot be stopped once it allocates. So it
runs in a process of its own, with time and memory in proportion to the file.
"""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from biosift.core.errors import InputError

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GROWTH = 100  # Real workbooks unpack to about ten times their size.
_LEAST_BYTES, _MOST_BYTES = 256 << 20, 4 << 30
_LEAST_SECONDS, _BYTES_A_SECOND = 10, 2 << 20
_AS_TEXT = "Save the sheet as tab-separated text."


def sheet_texts(path: Path, name: str) -> dict[str, str]:
    budget = min(_LEAST_BYTES + _GROWTH * path.stat().st_size, _MOST_BYTES)
    too_large = InputError(f"{name} is a workbook that unpacks to too much.", _AS_TEXT)
    unreadable = InputError(
        f"{name} is a workbook or another binary file that cannot be opened.",
        f"It may be damaged, locked or a zip archive. {_AS_TEXT}",
    )
    try:
        unpacked = _unpacked_size(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise unreadable from None
    if unpacked > budget:
        raise too_large
    script = Path(__file__).with_name("workbook_process.py")
    try:
        done = subprocess.run(
            [sys.executable, "-P", script, path.absolute(), str(budget)],
            capture_output=True,
            timeout=_LEAST_SECONDS + unpacked / _BYTES_A_SECOND,
        )
    except subprocess.TimeoutExpired:
        raise too_large from None
    if done.returncode:
        is_full = done.returncode < 0 or re.search(b"MemoryError|limit exceeded", done.stderr)
        raise too_large if is_full else unreadable
    texts, uncomputed = json.loads(done.stdout)
    if uncomputed:
        raise InputError(
            f"{name}, cell {uncomputed} has a formula without a stored value.",
            "Open the workbook in a spreadsheet program, and save it.",
        )
    return texts


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())
