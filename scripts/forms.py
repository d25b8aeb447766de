"""A tool's form and outputs, as Galaxy reads them from the XML."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from galaxy.util import Element, string_as_bool, xml_macros

from scripts import ROOT

TOOL_IDS = sorted(path.stem for path in ROOT.glob("tools/biosift_*.xml"))
GALAXY_TOOLS = {
    "upload1": "bundled/data_source/upload.xml",
    "__SORTLIST__": "sort_collection_list.xml",
}
_NUMBERS = {"integer": int, "float": float}


@dataclass(frozen=True)
class Field:
    """`path` is the field's name in the API and in workflows, such as `samples|case_0|level`."""

    path: str
    section: str
    param: Element

    @property
    def kind(self) -> str:
        return self.param.attrib["type"]

    @property
    def label(self) -> str:
        return self.param.attrib["label"]

    @property
    def help(self) -> str:
        """A repeat carries the help of its one field."""
        holder = self.param.getparent()
        assert holder is not None
        if holder.tag == "repeat":
            return holder.get("help", "").removesuffix(f"({self.param.get('argument')})").strip()
        return self.param.get("help", "")

    @property
    def choices(self) -> dict[str, str]:
        return {option.attrib["value"]: option.text or "" for option in self.param.iter("option")}

    @property
    def default(self) -> Any:
        if self.kind == "boolean":
            return string_as_bool(self.param.get("checked", ""))
        if self.kind == "select":
            chosen = [option.get("value") for option in self.param.findall("option[@selected]")]
            if self.param.get("multiple"):
                return chosen or None
            return next(iter([*chosen, *self.choices]))
        text = self.param.get("value")
        return _NUMBERS.get(self.kind, str)(text) if text else None


def installed(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


def tool_file(tool_id: str) -> Path:
    if tool_id in GALAXY_TOOLS:
        return installed("galaxy.tools") / GALAXY_TOOLS[tool_id]
    return ROOT / "tools" / f"{tool_id}.xml"


@cache
def load(tool_id: str) -> Element:
    """The <tool>, with its macros expanded."""
    return xml_macros.load(str(tool_file(tool_id))).getroot()


def version(tool_id: str) -> str:
    return load(tool_id).attrib["version"]


def part(tool: Element, tag: str) -> Element:
    found = tool.find(tag)
    assert found is not None
    return found


def name_of(element: Element) -> str:
    return element.get("name") or element.attrib["argument"].lstrip("-").replace("-", "_")


def fields(
    group: Element, chosen: Mapping[str, str] | None = None, prefix: str = "", section: str = ""
) -> Iterator[Field]:
    """Every field; or, given the branches `chosen` by path, those on show. A repeat comes once."""
    for child in group.iterchildren("param", "section", "repeat", "conditional"):
        path = prefix + name_of(child)
        if child.tag == "param":
            yield Field(path, section, child)
        elif child.tag == "section":
            yield from fields(child, chosen, f"{path}|", child.attrib["title"])
        elif child.tag == "repeat":
            title = section if child.find("param") is not None else child.attrib["title"]
            yield from fields(child, chosen, f"{path}_0|", title)
        else:
            (switch,) = fields(child, chosen, f"{path}|", section)
            yield switch
            for branch in child.iterchildren("when"):
                if chosen is None or branch.get("value") == chosen.get(switch.path, switch.default):
                    yield from fields(branch, chosen, f"{path}|", section)


def state(group: Element, given: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """The whole form as a workflow's step holds it: `given` by path, and the rest as defaults."""
    values: dict[str, Any] = {}
    for child in group.iterchildren("param", "section", "repeat", "conditional"):
        name = name_of(child)
        path = prefix + name
        if child.tag == "param":
            values[name] = given.get(path, Field(path, "", child).default)
        elif child.tag == "repeat":
            used = any(key.startswith(f"{path}_0|") for key in given)
            values[name] = [state(child, given, f"{path}_0|")] if used else []
        else:
            values[name] = inner = state(child, given, f"{path}|")
            if child.tag == "conditional":
                (branch,) = inner.values()
                inner |= state(part(child, f"when[@value='{branch}']"), given, f"{path}|")
    return values
