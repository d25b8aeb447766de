"""Tables in each other's place never give a result."""

import pytest

import biosift
from biosift import InputError


@pytest.fixture(params=["W4M's names", "other names", "no telling name"])
def tables(request, tmp_path):
    made = vars(biosift.example(samples=20, features=60).tables)
    for name, table in made.items():
        if request.param == "no telling name" and name != "data_matrix":
            table = table.set_axis([f"c{at}" for at in range(table.shape[1])], axis=1)
        label = None if request.param == "W4M's names" else "id"
        table.to_csv(tmp_path / name, sep="\t", index_label=label)
    made["data_matrix"].T.to_csv(tmp_path / "turned", sep="\t")
    return {name: tmp_path / name for name in (*made, "turned")}


def read(tables, *names):
    return biosift.read_study(**dict(zip(tables, map(tables.get, names), strict=False)))


@pytest.mark.parametrize("third", [["sample_metadata"], []])
def test_swapped_metadata_is_refused(tables, third):
    with pytest.raises(InputError, match="The tables seem swapped"):
        read(tables, "data_matrix", "variable_metadata", *third)


@pytest.mark.parametrize("third", [["variable_metadata"], []])
def test_a_matrix_with_samples_in_rows_is_still_read(tables, third):
    assert read(tables, "turned", "sample_metadata", *third).values.shape == (60, 22)


def test_a_table_of_results_is_not_taken_for_a_faulty_matrix(tables, tmp_path):
    (tmp_path / "performance").write_text("model\tsize\tverdict\npanel\t3\tvalidated\n")
    (tmp_path / "scored").write_text(tables["sample_metadata"].read_text().replace("\n", "\tx\n"))
    tables |= {name: tmp_path / name for name in ("performance", "scored")}
    for wrong in ("performance", "scored", "variable_metadata"):
        with pytest.raises(InputError, match="--data-matrix holds the wrong table"):
            read(tables, wrong, "sample_metadata")
