"""Write tools/options.xml: a Galaxy <param> for every option of the settings dataclasses."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from biosift.api import option_groups
from biosift.core.options import Option, Settings
from biosift.frontends.cli import JOBS
from biosift.selectors import METHODS, selector_class
from scripts import ROOT

TARGET = ROOT / "tools" / "options.xml"
_HEADER = "<!-- Written by `make forms` from the settings dataclasses. Do not edit. -->\n"
_TYPES = {int: "integer", float: "float"}
_REQUIRED = {"Contrast.response"}
_LENIENT_SCREENS = {
    "anova:adjustment=none": "anova with no correction for multiple tests",
    "anova:fdr=0.2": "anova that allows 20% of false discoveries",
}
_NO_METHODS = "Tick none to get those that suit the question: Panel, for a sample size."


def macros() -> str:
    """`Group.option` is one field, and `Group` is all of a group's fields."""
    root = Element("macros")
    for group in _groups():
        whole = SubElement(root, "xml", name=group.__name__)
        for declared in group.options():
            name = f"{group.__name__}.{declared.name}"
            SubElement(whole, "expand", macro=name)
            SubElement(root, "xml", name=name).append(_field(declared, name in _REQUIRED))
    toolless = [name for name in METHODS if not (ROOT / f"tools/biosift_{name}.xml").exists()]
    SubElement(root, "xml", name="any_method").append(_method_choice(METHODS))
    SubElement(root, "xml", name="method_without_a_tool").append(_method_choice(toolless))
    indent(root, "    ")
    return f"{_HEADER}{tostring(root, encoding='unicode')}\n"


def _groups() -> list[type[Settings]]:
    jobs = [("select", name) for name in METHODS] + [(job, "") for job in JOBS if job != "select"]
    return list(dict.fromkeys(group for job in jobs for group in option_groups(*job)))


def _field(declared: Option, required: bool) -> Element:
    # `argument` shows the flag beside the field.
    param = Element("param", argument=declared.flag)
    help_text = declared.help
    if declared.name == "methods":
        offered = [*METHODS, *(() if declared.default else _LENIENT_SCREENS)]
        _select(param, [(text, _method_label(text)) for text in offered], declared.default)
        param.attrib |= {"multiple": "true", "display": "checkboxes", "optional": "true"}
        help_text = "Each runs with its default options." if declared.default else _NO_METHODS
    elif declared.choices:
        chosen = declared.default if declared.many else [declared.default]
        _select(param, declared.choices.items(), chosen)
        if declared.many:
            param.attrib |= {"multiple": "true", "optional": "false"}
    elif declared.kind is bool:
        param.attrib |= {"type": "boolean", "checked": str(declared.default).lower()}
    elif declared.bounds and not declared.many:
        low, high = map(str, declared.bounds)
        value = str(declared.default)
        param.attrib |= {"type": _TYPES[declared.kind], "value": value, "min": low, "max": high}
    else:
        _text(param, declared.as_text(declared.default), required)
    param.attrib |= {"label": declared.label} | ({"help": help_text} if help_text else {})
    if not declared.repeated:
        return param
    param.set("name", "level")
    help_text = f"{param.attrib.pop('help', '')} ({declared.flag})".strip()
    repeat = Element("repeat", name=declared.name, title=declared.label, help=help_text)
    repeat.append(param)
    return repeat


def _text(param: Element, default: str, required: bool) -> None:
    optional = not (default or required)
    param.attrib |= {"type": "text", "value": default, "optional": str(optional).lower()}
    # Values reach the tool in a JSON file, never through a shell, so any character is safe.
    SubElement(param, "sanitizer", sanitize="false")
    if not optional:
        SubElement(param, "validator", type="empty_field")


def _select(param: Element, labels: Iterable[tuple[str, str]], chosen: Iterable[str]) -> None:
    param.set("type", "select")
    for value, label in labels:
        selected = {"selected": "true"} if value in chosen else {}
        SubElement(param, "option", {"value": value, **selected}).text = label


def _method_label(text: str) -> str:
    return _LENIENT_SCREENS.get(text) or f"{text}: {METHODS[text][2]}"


def _method_choice(names: Iterable[str]) -> Element:
    choice = Element("conditional", name="selector")
    labels = [(name, _method_label(name)) for name in names]
    _select(SubElement(choice, "param", name="method", label="Method"), labels, labels[0][:1])
    for name, _ in labels:
        when = SubElement(choice, "when", value=name)
        SubElement(when, "expand", macro=selector_class(name).__name__)
    return choice


if __name__ == "__main__":
    TARGET.write_text(macros())
