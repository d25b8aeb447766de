"""Lists of methods with their options, as `compare` and `simulate` take them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from biosift.core.errors import InputError, quote
from biosift.core.naming import named
from biosift.core.options import Option, refuse_unknown
from biosift.outcomes.base import Outcome
from biosift.selectors import METHODS, selector_class
from biosift.selectors.base import Selector

SYNTAX = "Comma-separated. Options follow colons: vip:threshold=1.5,rfe:classifiers=svm+plsda."
_ESCAPES = str.maketrans({"%": "%25", ",": "%2C", ":": "%3A"})  # A column's name may hold these.


def parse_method(text: str) -> Selector:
    name, *parts = text.split(":")
    try:
        kind = selector_class(name)
    except InputError as error:
        remedy = f"{error.remedy} Join the values of an option with +, not commas."
        raise InputError(error.cause, remedy) from None
    declared = {option.name: option for option in kind.options()}
    given: dict[str, object] = {}
    try:
        for part in parts:
            key, equals, value = part.partition("=")
            key = key.strip().lstrip("-").replace("-", "_")
            given[key] = _value(declared.get(key), value if equals else None)
        selector = kind.take(given)
        refuse_unknown(given, kind)
    except InputError as error:
        raise InputError(f"In the method {quote(text)}: {error.cause}", error.remedy) from None
    return selector


def _value(declared: Option | None, text: str | None) -> object:
    if text is None:
        if declared and declared.kind is not bool:
            raise InputError(f"{named(declared.name)} needs a value, after =.")
        return True
    return text.split("+") if declared and declared.many else unquote(text)


def spell_method(selector: Selector) -> str:
    """The inverse of `parse_method`."""
    parts = [selector.name]
    for declared, value in selector.changed():
        text = declared.as_text(value)
        text = text.replace(",", "+") if declared.many else text.translate(_ESCAPES)
        parts.append(f"{declared.flag[2:]}={text}")
    return ":".join(parts)


def labelled(selectors: Iterable[Selector]) -> dict[str, Selector]:
    """Name each by its method, and by its options too where a method comes twice."""
    distinct = list(dict.fromkeys(selectors))
    times = Counter(selector.name for selector in distinct)
    return {
        re.sub(r"[^\w.]", "_", spell_method(s)) if times[s.name] > 1 else s.key: s for s in distinct
    }


def relabel(model: str, selector: Selector, label: str) -> str:
    """A model's name under its method's label: rfe_svm becomes rfe_bootstraps_20_svm."""
    return label + model.removeprefix(selector.key) if model.startswith(selector.key) else model


def taking(selectors: Iterable[Selector], outcome: Outcome) -> list[Selector]:
    return [selector for selector in selectors if outcome.kind in selector.outcomes]


def refuse_kind(selectors: Sequence[Selector], outcome: Outcome) -> None:
    if taking(selectors, outcome):
        return
    others = [name for name in METHODS if outcome.kind in selector_class(name).outcomes]
    two = f" Or choose two classes with {named('case')} and {named('control')}."
    raise InputError(
        f"{selectors[0].name} does not take {outcome.kind}, and the column {quote(outcome.column)} "
        f"has {outcome.phrases.description}.",
        f"Use one of {', '.join(others)}.{two * outcome.is_categorical}",
    )


def refuse_size(selectors: Iterable[Selector], samples: int) -> None:
    for selector in selectors:
        if samples > selector.most_samples:
            others = [name for name in METHODS if samples <= selector_class(name).most_samples]
            raise InputError(
                f"{selector.name} takes at most {selector.most_samples:,} samples, and this study "
                f"has {samples:,}.",
                f"Use one of {', '.join(others)}, or fewer samples with {named('subset')}.",
            )
