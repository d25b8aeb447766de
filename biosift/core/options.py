"""An option's name, default, bounds and help, declared once.

The command line, the Galaxy forms and the Python API all build a `Settings`
subclass, which converts and checks the values.
"""

import dataclasses
import re
import typing
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import FLAGS, named

_GROUPED = re.compile(r"(?<![\d.])([1-9]\d{0,2}),(?=(\d{3})(?!\d))")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Option:
    """One setting. `name`, `kind` and `many` come from its field. `choices` has their labels."""

    default: Any
    label: str
    help: str = ""
    bounds: tuple[float, float] | None = None
    choices: Mapping[str, str] | None = dataclasses.field(default=None, hash=False)
    repeated: bool = False  # one value per flag, because a value may hold commas
    keeps_repeats: bool = False
    name: str = ""
    kind: type = str
    many: bool = False

    @property
    def flag(self) -> str:
        return FLAGS.option(self.name)

    def convert(self, given: object) -> Any:
        """Turn typed text or a Python value into the option's type, or refuse it."""
        if not self.many:
            return self._convert_one(given)
        if isinstance(given, str):
            given = [given] if self.repeated else self._split(given)
        items = given if isinstance(given, Iterable) else [given]
        values = [self._convert_one(item) for item in items if str(item).strip()]
        if self.default and not values:
            raise InputError(f"{named(self.name)} needs at least one value.")
        return tuple(values if self.keeps_repeats else dict.fromkeys(values))

    def _split(self, text: str) -> list[str]:
        if self._is_ambiguous(text):
            raise InputError(
                f"{named(self.name)} is {quote(text)}, which could be one number or several.",
                "Write decimal points, no thousands separator, and a space after a list's commas.",
            )
        return text.split(",")

    def _is_ambiguous(self, text: str) -> bool:
        """Whether a comma could group thousands or, among bare whole numbers, mark decimals."""
        if not self.bounds:
            return False
        if (
            self.many
            and self.kind is float
            and re.fullmatch(r"\d+,\d+", text.replace(", ", " ").split(" ")[0])
        ):
            return True
        items = [item.strip() for item in text.split(",")]
        rises = (
            len(items) > 2
            and all(map(str.isdecimal, items))
            and all(int(a) < int(b) for a, b in pairwise(items))
        )
        return not rises and any(int(a + b) <= self.bounds[1] for a, b in _GROUPED.findall(text))

    def _convert_one(self, given: object) -> Any:
        text = str(given).strip()
        if self.choices is not None:
            for choice in self.choices:
                if choice.casefold() == text.casefold():
                    return choice
            allowed = f"one of {listing(self.choices, most=20)}"
        elif self.kind is bool:
            if text.casefold() in _TRUTH:
                return _TRUTH[text.casefold()]
            allowed = "true or false"
        elif self.bounds is None:
            return text
        else:
            low, high = self.bounds
            if _GROUPED.search(text):
                self._split(text)
            with suppress(ValueError):
                if low <= (number := self.kind(text.replace(",", "."))) <= high:
                    return number
            allowed = f"a {'whole ' if self.kind is int else ''}number from {low} to {high}"
        raise InputError(f"{named(self.name)} must be {allowed}; got {quote(text)}.")

    def as_text(self, value: Any) -> str:
        text = ",".join(map(str, value)) if self.many else str(value)
        return text.replace(",", ", ") if self._is_ambiguous(text) else text


def option(default: Any, label: str, help: str = "", **constraints: Any) -> Any:
    """Declare a field of a `Settings` dataclass."""
    declared = Option(default, label, help, **constraints)
    return dataclasses.field(default=default, metadata={"option": declared})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Base of every frozen group of options."""

    def __post_init__(self) -> None:
        for declared in self.options():
            value = getattr(self, declared.name)
            value = declared.default if value is None else declared.convert(value)
            object.__setattr__(self, declared.name, value)

    @classmethod
    def options(cls) -> list[Option]:
        found = []
        for field in dataclasses.fields(cls):
            kind, *many = typing.get_args(field.type) or (field.type,)
            declared = field.metadata["option"]
            found.append(dataclasses.replace(declared, name=field.name, kind=kind, many=bool(many)))
        return found

    @classmethod
    def take(cls, given: dict[str, Any]) -> Self:
        """Build the settings from the entries of `given` that they declare, removing those."""
        names = [declared.name for declared in cls.options()]
        return cls(**{name: given.pop(name) for name in names if name in given})

    def as_dict(self) -> dict[str, Any]:
        return {declared.name: getattr(self, declared.name) for declared in self.options()}

    def changed(self) -> list[tuple[Option, Any]]:
        """The options that differ from their defaults, with their values."""
        pairs = ((declared, getattr(self, declared.name)) for declared in self.options())
        return [(declared, value) for declared, value in pairs if value != declared.default]

    def as_arguments(self) -> list[str]:
        """The command-line words that give these settings."""
        words = []
        for declared, value in self.changed():
            if declared.kind is bool:
                words.append(declared.flag)
                continue
            for text in value if declared.repeated else [declared.as_text(value)]:
                dashed = text.startswith("-")
                words += [f"{declared.flag}={text}"] if dashed else [declared.flag, text]
        return words


def refuse_unknown(given: Mapping[str, Any], *known: type[Settings]) -> None:
    """Refuse the options that are left after every group took its own."""
    if given:
        names = [declared.name for group in known for declared in group.options()]
        raise InputError(
            f"Unknown option {listing(given)}.", f"The options are {listing(names, most=40)}."
        )
