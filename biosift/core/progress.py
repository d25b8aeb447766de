"""How far a job is. Only the outermost loop says so, and only when a caller asked for it."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LOG_EVERY = 20.0  # Seconds.

_wanted: ContextVar[bool] = ContextVar("progress", default=False)


@contextmanager
def shown(wanted: bool = True) -> Iterator[None]:
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


@contextmanager
def bar(title: str, total: int) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances by some steps: a terminal's bar, or else lines of a log."""
    if not _wanted.get():
        yield lambda steps: None
    elif not sys.stderr.isatty():
        with shown(False):
            yield _Log(title, total).advance
    else:
        from tqdm import tqdm

        layout = "{l_bar}{bar}| {elapsed}<{remaining}"
        with tqdm(desc=title, total=total, leave=False, bar_format=layout) as meter, shown(False):
            yield meter.update


class _Log:
    """A short loop stays silent."""

    def __init__(self, title: str, total: int) -> None:
        self.title, self.total, self.done, self.lock = title, total, 0, threading.Lock()
        self.start = self.last = time.monotonic()

    def advance(self, steps: int) -> None:
        with self.lock:
            self.done, now = self.done + steps, time.monotonic()
            if now - self.last >= LOG_EVERY and 0 < self.done < self.total:
                self.last, left = now, (now - self.start) * (self.total / self.done - 1)
                rest = f"{left / 60:.0f} min" if left > 90 else f"{left:.0f} s"
                print(
                    f"{self.title}: {self.done / self.total:.0%}, about {rest} left",
                    file=sys.stderr,
                    flush=True,
                )
