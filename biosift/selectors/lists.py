"""Lists of methods with their options, as `compare` and `simulate` take them."""

import re
from collections import Counter
from collections.abc import Iterable

from biosift.errors import InputError, quote
from biosift.options import refuse_unknown
from biosift.selectors import selector_class
from biosift.selectors.base import Selector

SYNTAX = "Comma-separated. Options follow colons: vip:threshold=1.5,rfe:classifiers=svm+plsda."


def parse_method(text: str) -> Selector:
    name, *parts = text.split(":")
    kind = selector_class(name)
    lists = {declared.name for declared in kind.options() if declared.many}
    given = {}
    for part in parts:
        key, equals, value = part.partition("=")
        key = key.strip().lstrip("-").replace("-", "_")
        given[key] = value.split("+") if key in lists else value if equals else "true"
    try:
        selector = kind.take(given)
        refuse_unknown(given, kind)
    except InputError as error:
        raise InputError(f"In the method {quote(text)}: {error}") from None
    return selector


def method_text(selector: Selector) -> str:
    """The inverse of `parse_method`."""
    options = (f"{o.flag[2:]}={o.as_text(v).replace(',', '+')}" for o, v in selector.changed())
    return ":".join([selector.name, *options])


def labelled(selectors: Iterable[Selector]) -> dict[str, Selector]:
    """Name each by its method, and by its options too where a method comes twice."""
    distinct = list(dict.fromkeys(selectors))
    times = Counter(selector.name for selector in distinct)
    return {
        re.sub(r"[^\w.]", "_", method_text(s)) if times[s.name] > 1 else s.key: s for s in distinct
    }


def relabel(model: str, selector: Selector, label: str) -> str:
    """A model's name under its method's label: rfe_svm becomes rfe_bootstraps_20_svm."""
    return label + model.removeprefix(selector.key) if model.startswith(selector.key) else model
