"""Reasons to doubt a result, as data. Each front end orders and shows them in its own way."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum


class Weight(IntEnum):
    NOTE = 0  # Worth knowing.
    DOUBT = 1  # The result may be weaker than it seems, or incomplete.
    GRAVE = 2  # The result may be an artefact.

    def caution(self, code: str, short: str, more: str, option: str = "") -> "Caution":
        return Caution(code, self, short, f"{short} {more}".strip(), option)


NOTE, DOUBT, GRAVE = Weight


@dataclass(frozen=True)
class Caution:
    """`short` fits one line of a Galaxy history. `option` is the one that mends it."""

    code: str
    weight: Weight
    short: str
    text: str
    option: str = ""

    def __str__(self) -> str:
        return f"Caution: {self.text}" if self.weight else self.text


_unsettled: ContextVar[set[str]] = ContextVar("unsettled")


@contextmanager
def watching_solvers() -> Iterator[set[str]]:
    """Collects the names of the solvers that give up inside the block, on any of its threads."""
    token = _unsettled.set(set())
    try:
        yield _unsettled.get()
    finally:
        _unsettled.reset(token)


def give_up(solver: str) -> None:
    _unsettled.get(set()).add(solver)
