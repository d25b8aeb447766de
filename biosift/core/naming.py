"""What messages call an option, an output and an input. Each front end has its own words."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path


class Names:
    """The command line's words, which serve Python too."""

    def option(self, name: str, value: object = None) -> str:
        flag = "--" + name.replace("_", "-")
        return flag if value is None else f"{flag} {value}"

    def output(self, file: str) -> str:
        return file

    def source(self, key: str, path: Path) -> str:
        return "/".join(path.absolute().parts[-2:])


FLAGS = Names()
_names = ContextVar("names", default=FLAGS)
current_names = _names.get


@contextmanager
def speaking(names: Names) -> Iterator[None]:
    token = _names.set(names)
    try:
        yield
    finally:
        _names.reset(token)


def named(option: str, value: object = None) -> str:
    return current_names().option(option, value)


def output(file: str) -> str:
    return current_names().output(file)
