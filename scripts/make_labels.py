"""Write wrappers/labels/: what each form and the history call the options and the files.

A job cannot read its own form, and its messages must use the form's words.
"""

import json
from pathlib import Path
from typing import Any

from galaxy.util import Element

from scripts import ROOT, forms


def files() -> dict[Path, str]:
    return {
        ROOT / "wrappers" / "labels" / f"{tool_id}.json": _labels(forms.load(tool_id))
        for tool_id in forms.TOOL_IDS
    }


def _labels(tool: Element) -> str:
    labels = {"fields": _fields(tool), "outputs": _outputs(tool), "collections": _collections(tool)}
    return json.dumps(labels, indent=1, ensure_ascii=False) + "\n"


def _fields(tool: Element) -> dict[str, dict[str, Any]]:
    """By the option's name. Of two fields for one option, the outermost speaks."""
    found: dict[str, dict[str, Any]] = {}
    offered = forms.fields(forms.part(tool, "inputs"))
    for field in sorted(offered, key=lambda field: field.path.startswith("tuned_methods")):
        name = field.param.get("argument", forms.name_of(field.param)).lstrip("-").replace("-", "_")
        words = {"label": field.label, "section": field.section, "choices": field.choices}
        found.setdefault(name, {key: text for key, text in words.items() if text})
    return found


def _outputs(tool: Element) -> dict[str, str]:
    return {
        output.attrib["from_work_dir"].removeprefix("out/"): _ending(output)
        for output in tool.iterfind("outputs/data")
    }


def _collections(tool: Element) -> dict[str, str]:
    """By a pattern for the paths, in the output folder, of the files that each holds."""
    found = {}
    for output in tool.iterfind("outputs/collection"):
        rule = forms.part(output, "discover_datasets").attrib
        folder = f"{rule['directory']}/".removeprefix("out/")
        found[folder + rule["pattern"]] = _ending(output)
    return found


def _ending(output: Element) -> str:
    """The last words of an output's name, which tell it from the job's other outputs."""
    return output.attrib["label"].rpartition("}")[2].lstrip(": ")


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
