"""An option's name, default, bounds and help, declared once.

The command line, the Galaxy forms and the Python API all build a `Settings`
subclass, which converts and checks the values.
"""

import dataclasses
import typing
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from biosift.core.errors import InputError, listing, quote

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Option:
    """One setting. `name`, `kind` and `many` come from the field that declares it."""

    default: Any
    label: str
    help: str = ""
    bounds: tuple[float, float] | None = None
    choices: Mapping[str, str] | None = None  # value: label
    repeated: bool = False  # one value per flag, because a value may hold commas
    keeps_repeats: bool = False
    name: str = ""
    kind: type = str
    many: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def convert(self, given: object) -> Any:
        """Turn typed text or a Python value into the option's type, or refuse it."""
        if not self.many:
            return self._convert_one(given)
        if isinstance(given, str):
            given = [given] if self.repeated else given.split(",")
        items = given if isinstance(given, Iterable) else [given]
        values = [self._convert_one(item) for item in items if str(item).strip()]
        if self.default and not values:
            raise InputError(f"{self.flag} needs at least one value.")
        return tuple(values if self.keeps_repeats else dict.fromkeys(values))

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
            with suppress(ValueError):
                if low <= (number := self.kind(text.replace(",", "."))) <= high:
                    return number
            allowed = f"a {'whole ' if self.kind is int else ''}number from {low} to {high}"
        raise InputError(f"{self.flag} must be {allowed}; got {quote(text)}.")

    def as_text(self, value: Any) -> str:
        return ",".join(map(str, value)) if self.many else str(value)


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
            f"Unknown option {listing(given)}. The options are {listing(names, most=40)}."
        )
