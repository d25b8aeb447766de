"""The one exception that users are meant to see, and help for wording it."""

from collections.abc import Iterable
from typing import SupportsIndex


class InputError(ValueError):
    """A fault in the user's tables, model file or options."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause, self.remedy = cause, remedy


def listing(names: Iterable[object], most: int = 8) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [quote(name) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def quote(name: object) -> str:
    """Quote a user's text so that it stays on one short line."""
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(name)[:201])
    return f"'{text[:200]}...'" if len(text) > 200 else f"'{text}'"


def counted(count: SupportsIndex, noun: str) -> str:
    """Write '1 feature' or '2 features'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
