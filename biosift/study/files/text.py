"""A file's sheets as UTF-8 bytes, and the places of their lines."""

import re
import zlib
from collections.abc import Iterator
from io import FileIO
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xopen import xopen

from biosift.core.errors import InputError, quote
from biosift.study.files.workbook import WORKBOOK_STARTS, sheet_texts
from biosift.study.tables import MOST_CELLS, MOST_FEATURES, MOST_SAMPLES

TOP_LINES = 30  # So many show how a table is laid out.
_RETURN = ord("\r")
_CHUNK_BYTES = 1 << 22
_MOST_LINES = MOST_FEATURES * 11 // 10  # Leaves room for a spreadsheet's blank rows.
_MOST_BYTES = 30 * MOST_CELLS
_LONGEST_LINE = 30 * MOST_FEATURES
_BINARY_STARTS = (*WORKBOOK_STARTS, b"%PDF", b"\x89PNG", b"\x89HDF")

Content = bytes | mmap


class Line(NamedTuple):
    """Where a line lies in the file. Large matrices are never split into a second copy."""

    number: int
    start: int
    stop: int

    def text(self, data: Content) -> str:
        return data[self.start : self.stop].decode().replace("\r\n", "\n")


def find_lines(data: Content) -> Iterator[Line]:
    start, number = 0, 1
    while start < len(data):
        stop = data.find(b"\n", start)
        stop = len(data) if stop < 0 else stop
        end = stop
        while end > start and data[end - 1] == _RETURN:
            end -= 1
        yield Line(number, start, end)
        start, number = stop + 1, number + 1


def read_utf8(path: Path, name: str) -> dict[str, Content]:
    """Each sheet by its name. A text file is one sheet without a name."""
    try:
        with path.open("rb") as start:
            if start.read(4) in WORKBOOK_STARTS:
                return {tab: text.encode() for tab, text in sheet_texts(path, name).items()}
        is_plain = _survey(path, name)
        with xopen(path, "rb", threads=0) as file:
            if is_plain and isinstance(getattr(file, "raw", None), FileIO):  # Not compressed.
                return {"": mmap(file.fileno(), 0, access=ACCESS_READ)}  # Spares a copy.
            data: bytes = file.read()
    except InputError:
        raise
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "its compression is damaged"
        raise InputError(f"{name} cannot be read from {quote(path)}: {cause}.") from error
    if not data.isascii():
        from bs4.dammit import UnicodeDammit

        text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
        data = (text or "").encode(errors="replace")
    if b"\0" in data:
        raise _not_text(name)
    return {
        "": data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if _ends_in_returns(data) else data
    }


def _ends_in_returns(data: bytes) -> bool:
    """As an old Mac ends its lines."""
    return bool(re.search(rb"\r[^\r\n]", data[:_CHUNK_BYTES])) if b"\r" in data else False


def _survey(path: Path, name: str) -> bool:
    """Refuse a huge file without loading it. Returns whether its text can be used as it is."""
    lines = size = columns = unbroken = 0
    is_plain = True
    with xopen(path, "rb", threads=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            if not size:
                if chunk.startswith(_BINARY_STARTS):
                    raise _not_text(name)
                top = chunk.split(b"\n", TOP_LINES)[:-1] or [b""]
                row = top[len(top) // 2].strip(b"\r\t;, \0")
                columns = row.count(b"\t") or row.count(b";") or row.count(b",")
                is_plain = not _ends_in_returns(chunk)
            is_plain = is_plain and chunk.isascii() and b"\0" not in chunk
            lines += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
            size += len(chunk)
            unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
            rows = lines - TOP_LINES
            if (
                lines > _MOST_LINES
                or size > _MOST_BYTES
                or unbroken > _LONGEST_LINE
                or rows * columns > MOST_CELLS
                or min(rows, columns) > MOST_SAMPLES
            ):
                raise InputError(
                    f"{name} is too large. The limits are {MOST_SAMPLES:,} samples, "
                    f"{MOST_FEATURES:,} features and {MOST_CELLS:,} cells.",
                    "Filter it first.",
                )
    return is_plain and size > 0


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is a binary file, and no workbook.", "Save it as tab-separated text."
    )
