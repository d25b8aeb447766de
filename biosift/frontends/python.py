"""The jobs with named, typed and documented options, all from their one declaration."""

import inspect
from collections.abc import Callable, Iterable
from functools import cache, wraps
from textwrap import fill
from typing import Any, Literal

from biosift import api
from biosift.core.errors import joined
from biosift.core.options import Option, Settings
from biosift.core.settings import Resources
from biosift.selectors import METHODS
from biosift.selectors.base import Selector
from biosift.study.files.choices import Reading


@cache
def documented(name: str) -> Callable[..., Any]:
    function, owners = getattr(api, name), dict[str, dict[Option, list[str]]]()
    job = name.removesuffix("_study")  # `import` is Python's own word.
    shared: list[type[Settings]] = [] if job == "example" else [Reading, Resources]
    for method in METHODS if job == "select" else [""]:
        for group in [*api.option_groups(job, method), *shared]:
            for declared in group.options():
                own = owners.setdefault(declared.name, {}).setdefault(declared, [])
                own += [method] * issubclass(group, Selector)
    signature, entries = inspect.signature(function), []
    parameters = list(signature.parameters.values())[:-1]
    for name, variants in owners.items():
        if name not in signature.parameters:
            first, *others = variants
            default = first.default if all(o.default == first.default for o in others) else None
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(
                inspect.Parameter(name, kind, default=default, annotation=_type(first))
            )
        for declared, methods in variants.items():
            about = f"For {joined(methods)}. " if methods else ""
            text = f"{about}{declared.label}. {declared.help}"
            entries.append(
                f"{name}\n{fill(text, 88, initial_indent='    ', subsequent_indent='    ')}"
            )

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        return function(*arguments, **options)

    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    call.__doc__ = "\n".join([f"{function.__doc__}\n\nParameters\n----------", *entries])
    return call


def _type(declared: Option) -> Any:
    one: Any = Literal.__getitem__(tuple(declared.choices)) if declared.choices else declared.kind
    return (one | str | Iterable[one] if declared.many else one) | None
