"""What the Python functions offer beyond the commands, and how messages name things."""

import ast
import inspect
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

import biosift
from biosift import InputError
from biosift.core.naming import Names, speaking
from biosift.evaluation.simulation_settings import Simulating
from biosift.models import descent, svm
from biosift.selectors.vip import Vip
from scripts import make_stub
from tests.studies import codes, frames, select


def test_the_stub_for_editors_is_current():
    assert make_stub.TARGET.read_text() == make_stub.stub(), "Run `python -m scripts.make_stub`."


def test_options_are_named_typed_and_documented():
    parameters = inspect.signature(biosift.select).parameters
    assert (parameters["folds"].default, parameters["folds"].annotation) == (10, int | None)
    assert not [p for p in parameters.values() if p.kind is p.VAR_KEYWORD]
    assert "max_features\n    For panel. Most features." in biosift.select.__doc__


def test_a_result_prints_its_finding_and_shows_a_table():
    matrix, samples = frames()
    result = select(matrix.rename({"f00": "<b>"}), samples, folds=2)
    assert str(result) == repr(result) == result.finding
    assert "&lt;b&gt;" in result._repr_html_()
    assert "<th>heldout_auc</th>" in result._repr_html_()
    assert re.fullmatch(r"Validated: 2 features, AUC \S+", result.headline)


@dataclass(frozen=True, kw_only=True)
class Picky(Vip):
    def select(self, cohort, stream):
        return Vip(threshold=99).select(cohort, stream)


def test_a_subclass_of_a_selector_runs_in_every_job():
    study = biosift.study_from_frames(*frames())
    assert biosift.select(study, Picky(), response="group", folds=0).selected == []
    compared = biosift.compare(study, [Picky()], response="group", folds=0)
    assert compared.performance["size"].tolist() == [0]
    simulated = biosift.simulate(methods=[Picky()], samples=20, replicates=2).simulation
    assert set(simulated["value"]) == {0}


@pytest.mark.parametrize(
    ("name", "text", "meant"),
    [
        ("features", "5,500", None),
        ("features", "500,1,000", None),
        ("features", "100,2,500", None),
        ("effects", "0,8", None),
        ("effects", "0,5, 0,8", None),
        ("max_samples", "1,000", None),
        ("effect", "1,500", 1.5),
        ("effect", "0,8", 0.8),
        ("features", "5, 500", (5, 500)),
        ("features", "205,2050", (205, 2050)),
        ("features", "100,200,500", (100, 200, 500)),
        ("samples", "20,100", (20, 100)),
        ("effects", "0.5,1", (0.5, 1)),
    ],
)
def test_a_comma_in_a_number_is_never_misread(name, text, meant):
    if meant is None:
        with pytest.raises(InputError, match="could be one number or several"):
            Simulating(**{name: text})
        return
    settings = Simulating(**{name: text})
    assert getattr(settings, name) == meant
    assert (
        Simulating(**{name: [*settings.as_arguments(), text][-2 + (not settings.changed())]})
        == settings
    )


def test_a_thousands_comma_in_a_single_number_is_refused():
    with pytest.raises(InputError, match="'10,000', which could be"):
        select(*frames(), "ppea", min_mean="10,000")


@pytest.mark.parametrize("method", ["lasso", "rfe"])
def test_a_solver_that_gives_up_says_so(method, monkeypatch):
    assert codes(select(*frames(), method, folds=2)) == []
    compiled = descent._path
    monkeypatch.setattr(svm, "_MOST_STEPS", 2)
    monkeypatch.setattr(descent, "_path", lambda *given: compiled(*given[:6], 0.0, *given[7:]))
    assert codes(select(*frames(), method, folds=2)) == ["no_convergence"]


def test_messages_name_options_through_the_front_end():
    class Labels(Names):
        def option(self, name, value=None):
            return name.upper()

    with speaking(Labels()), pytest.raises(InputError, match="which RESPONSE names") as caught:
        select(*frames(), response="--case")
    assert "no column '--case'" in caught.value.cause
    assert caught.value.remedy.startswith("Choose one of")


def test_no_message_spells_a_flag_itself():
    spelt = [
        (source.name, node.value)
        for source in Path(biosift.__file__).parent.rglob("*.py")
        if source.name != "cli.py"
        for parent in ast.walk(ast.parse(source.read_text()))
        if not isinstance(parent, ast.Expr)
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, ast.Constant) and re.search(r"--[a-z]", str(node.value))
    ]
    assert spelt == []
