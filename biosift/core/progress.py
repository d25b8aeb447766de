"""Progress bars. Only the outermost loop shows one, and only when a caller asked for them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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
    """Yield a function that advances the bar by some steps."""
    if not _wanted.get():
        yield lambda steps: None
        return
    from tqdm import tqdm

    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc=title, total=total, leave=False, bar_format=layout) as meter, shown(False):
        yield meter.update
