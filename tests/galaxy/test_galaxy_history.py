"""Galaxy's words for options and files, and how a message is fitted to the history."""

import re
from pathlib import Path

import pytest

from biosift.core.errors import InputError
from biosift.frontends.galaxy_history import refusal

PACKAGE = Path(__file__).parents[2] / "biosift"
TOOLS = [path.stem.removeprefix("biosift_") for path in PACKAGE.parent.glob("wrappers/*.py")]
SECTION = "(under 'Classes, samples and preparation')"


def test_a_field_is_called_by_its_label_section_and_choice(history_of):
    option = history_of("panel").option
    assert option("data_matrix") == "'Data matrix'"
    assert option("folds", 0) == "'Validation folds' set to '0' (under 'Validation and seed')"
    assert (
        option("impute", "median") == f"'Missing values' set to 'Median of the feature' {SECTION}"
    )
    assert option("threads") == "the job's cores"


def test_a_method_s_option_is_found_where_each_tool_keeps_it(history_of):
    assert history_of("ppea").option("max_error") == "'Error limit' (under 'Advanced options')"
    assert history_of("compare").option("max_error") == (
        "'Error limit' (under 'Method with your own options')"
    )


def test_every_option_that_a_message_names_has_words(history_of):
    code = "".join(path.read_text() for path in PACKAGE.rglob("*.py"))
    names = set(re.findall(r"\bnamed\(['\"](\w+)", code))
    assert len(names) > 20
    for name in names:
        assert {history_of(tool).option(name) for tool in TOOLS} != {f"'{name.replace('_', ' ')}'"}


def test_a_file_is_called_as_in_the_history(history_of):
    output = history_of("panel").output
    assert output("signature.tsv") == "the 'signature' output"
    assert output("confounders.tsv") == "'confounders' in the 'detailed tables' output"
    assert output("figures/roc.png") == "'roc' in the 'figures' output"


@pytest.mark.parametrize(
    ("matrix", "samples"),
    [("liver", "liver"), ("liver_dataMatrix.tsv", "Liver sampleMetadata"), ("1 data", "1-samples")],
)
def test_the_tables_of_one_study_are_paired(history_of, matrix, samples):
    history = history_of("panel", {"dataMatrix_in": matrix, "sampleMetadata_in": samples})
    assert history.listed == [matrix, samples]
    history.check_pairing()


@pytest.mark.parametrize(
    ("first", "second"), [("liver", "urine"), ("study 1.1", "study 11"), ("肝", "尿"), ("a", "a 2")]
)
@pytest.mark.parametrize("field", ["sampleMetadata_in", "variableMetadata_in", "model", "mapping"])
def test_elements_of_different_studies_are_refused(history_of, field, first, second):
    with pytest.raises(InputError, match=f"The lists pair '{first}' with '{second}'"):
        history_of("panel", {"dataMatrix_in": first, field: second}).check_pairing()


def test_a_long_cause_gives_way_to_the_remedy_and_follows_in_full():
    error = InputError(f"The classes are {', '.join(map(str, range(200)))}.", "Choose two of them.")
    first_line, in_full = refusal(error).split("\n\n")
    assert re.fullmatch(r"The classes are 0, 1, .*\.\.\. Choose two of them\.", first_line)
    assert len(first_line) <= 112
    assert in_full == str(error)


def test_a_long_cause_is_cut_after_its_first_clause():
    error = InputError(f"The column has 200 classes ({'a: 1, ' * 200}).", "Choose two of them.")
    assert refusal(error).startswith("The column has 200 classes. Choose two of them.\n")


def test_a_short_error_is_said_once_and_so_is_a_section():
    error = InputError("Three classes.", f"Set 'Case' {SECTION} and 'Control' {SECTION}.")
    assert refusal(error) == f"Three classes. Set 'Case' and 'Control' {SECTION}."
