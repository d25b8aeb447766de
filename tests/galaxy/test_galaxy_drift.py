"""The XML says what the package says."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from packaging.requirements import Requirement

import biosift
from biosift.api import option_groups
from biosift.results.references import REFERENCES
from biosift.selectors import METHODS, selector_class

ROOT = Path(__file__).parents[2]
MACROS = ElementTree.parse(ROOT / "macros.xml")
TOOLS = sorted(path.stem for path in ROOT.glob("tools/biosift_*.xml"))
TOKENS = {token.get("name"): token.text for token in MACROS.iter("token")}


def test_the_generated_fields_are_current():
    script = "from scripts.make_macros import macros; print(macros(), end='')"
    fresh = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert (ROOT / "tools" / "options.xml").read_text() == fresh, "Run `make forms`."


@pytest.mark.parametrize("tool", TOOLS)
def test_a_form_offers_every_option_of_its_job(tool, form_fields):
    job = tool.removeprefix("biosift_")
    if job in METHODS:
        groups = option_groups("select", job)
    elif job == "select":
        methods = [name for name in METHODS if f"biosift_{name}" not in TOOLS]
        groups = [group for name in methods for group in option_groups(job, name)]
    else:
        groups = option_groups(job)
    if job in ("compare", "simulate"):
        groups += map(selector_class, METHODS)
    offered = {param.get("argument") for param in form_fields(tool) if param.get("type") != "data"}
    assert offered - {None} == {option.flag for group in groups for option in group.options()}


def test_the_tools_carry_the_version_of_the_package():
    assert TOKENS["@TOOL_VERSION@"] == biosift.__version__


def test_the_pins_meet_requirements_txt():
    on_pypi = {"matplotlib-base": "matplotlib", "python-isal": "isal"}
    pins = {
        on_pypi.get(pin.text, pin.text): pin.get("version") for pin in MACROS.iter("requirement")
    }
    lines = (ROOT / "requirements.txt").read_text().split()
    wanted = {need.name: need.specifier for need in map(Requirement, lines)}
    del wanted["scikit-learn"], pins["python"]  # Only the Python API uses scikit-learn.
    assert pins.keys() == wanted.keys()
    assert [name for name, version in pins.items() if version not in wanted[name]] == []


@pytest.mark.parametrize("tool", TOOLS)
def test_help_has_its_picture_and_cites_what_the_reports_cite(tool):
    xml = ElementTree.parse(ROOT / "tools" / f"{tool}.xml")
    (picture,) = re.findall(r"image:: (\S+)", xml.findtext("help"))
    assert (ROOT / "tools" / picture).is_file()
    cited = {citation.text for tree in (xml, MACROS) for citation in tree.iter("citation")}
    assert cited <= {doi for *_, doi in REFERENCES.values()}
