"""Write each workflows/*/*.gxwf.yml from its source.yml and the tools' forms.

Galaxy opens a workflow's run form only if every step holds a value for every field of its tool.
A source is Galaxy's Format 2, less what can be derived, and with two more keys on a step:
`results` labels the outputs that stay in sight, and `prefix` gives the step inputs of its own.
"""

from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import yaml

from scripts import ROOT, forms

SOURCES = sorted(ROOT.glob("workflows/*/source.yml"))
# The fields that become inputs of a workflow: those that describe the study and its validation.
_ASKED = ("columns|*", "log", "samples|*", "validation|*", "reading|*")
_TITLE_WIDTH = 18  # Characters, after which a box's title wraps.
_BY_NAME = {"columns|choose_by": "name"}
_TABLE_FORMATS = ["tabular", "tsv", "csv"]
_INPUT_TYPES = {"integer": "int", "float": "float", "boolean": "boolean"}
_HEADER = "# Written by `make forms` from source.yml. Do not edit.\n"
_COLUMN_WIDTH, _ROW_HEIGHT, _BOX_HEIGHT = 340, 30, 100

Json = dict[str, Any]


def files() -> dict[Path, str]:
    return {
        path.with_name(f"{path.parent.name}.gxwf.yml"): _HEADER + as_yaml(workflow(path))
        for path in SOURCES
    }


def as_yaml(content: Any) -> str:
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=100)


def workflow(path: Path) -> Json:
    source = yaml.safe_load(path.read_bytes())
    inputs = {
        label: given | {"format": given.get("format", list(_TABLE_FORMATS))}
        for label, given in source["inputs"].items()
    }
    outputs, steps, rare = {}, {}, Json()
    for label, given in source["steps"].items():
        steps[label], asked = _step(given)
        # What only a message asks for must not hide the class column.
        (rare if given["tool_id"] == "biosift_import" else inputs).update(asked)
        for output, result in given.get("results", {}).items():
            outputs[result] = {"outputSource": f"{label}/{output}"}
    inputs |= rare
    _lay_out(inputs, steps)
    return {
        "class": "GalaxyWorkflow",
        "label": source["label"],
        "doc": source["doc"],
        "license": "MIT",
        "creator": [{"class": "Organization", "name": "The biosift contributors"}],
        "inputs": inputs,
        "outputs": outputs,
        "steps": steps,
    }


def _step(given: Json) -> tuple[Json, Json]:
    """The step, and the workflow's inputs that it asks for."""
    tool = forms.load(given["tool_id"])
    form = forms.part(tool, "inputs")
    links, asked = dict(given["in"]), {}
    for field in forms.fields(form, _BY_NAME):
        if field.path not in _BY_NAME and any(fnmatch(field.path, at) for at in _ASKED):
            label = field.label
            if prefix := given.get("prefix"):
                label = f"{prefix} {label[0].lower()}{label[1:]}"
            links[field.path], asked[label] = label, _input(field)
    outputs = [forms.name_of(output) for output in tool.iterfind("outputs/*[@name]")]
    connected = {path: {"__class__": "ConnectedValue"} for path in links}
    step = {
        "doc": given["doc"],
        "tool_id": given["tool_id"],
        "tool_version": tool.attrib["version"],
        "in": links,
        "out": {name: {"hide": True} for name in outputs if name not in given.get("results", ())},
        "state": forms.state(form, _BY_NAME | connected),
    }
    return step, asked


def _input(field: forms.Field) -> Json:
    declared: Json = {"type": _INPUT_TYPES.get(field.kind, "text"), "doc": field.help}
    if field.default is not None:
        declared["default"] = field.default
    if field.choices:
        # Galaxy's run form passes over the default of a list that the workflow spells out.
        declared["restrictOnConnections"] = True
    declared["optional"] = field.param.get("optional") == "true"
    return declared


def _lay_out(inputs: Json, steps: Json) -> None:
    """The inputs go in the first column, and each step to the right of all that feed it."""
    columns = dict.fromkeys(inputs, 0)
    for label, step in steps.items():
        columns[label] = 1 + max(columns[link.split("/")[0]] for link in step["in"].values())
    bottoms = dict.fromkeys(columns.values(), 0)
    for label, box in (inputs | steps).items():
        column = columns[label]
        box["position"] = {"left": column * _COLUMN_WIDTH, "top": bottoms[column]}
        rows = len([*box.get("in", ()), *box.get("out", ())]) + len(label) // _TITLE_WIDTH
        bottoms[column] += _BOX_HEIGHT + _ROW_HEIGHT * rows


if __name__ == "__main__":
    for target, text in files().items():
        target.write_text(text)
