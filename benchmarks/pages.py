"""Measured tables go between markers in the docs, so that each figure stands in one place."""

import re
from collections.abc import Iterable, Sequence

from benchmarks.studies import ROOT


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def cell(value: object) -> str:
    if isinstance(value, float):
        return "NA" if value != value else f"{value:.2f}"
    return str(value)


def publish(page: str, name: str, text: str) -> None:
    """Print the text, and put it between `<!-- name -->` and `<!-- end -->` in the page."""
    print(f"\n{page}: {name}\n\n{text}", flush=True)
    path = ROOT / "docs" / page
    block = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    updated, found = block.subn(lambda _: f"{text}\n", path.read_text())
    if found != 1:
        raise SystemExit(f"{path} needs one block named {name}.")
    path.write_text(updated)
