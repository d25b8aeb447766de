"""Any valid study survives writing and reading; a mangled file never crashes."""

import json
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import biosift
from biosift import InputError
from biosift.core.text import tidy
from biosift.results.tsv import tsv
from tests.studies import frames, save, select

AWKWARD = st.sampled_from([*"\"',;#\\ /.-\t\n", "NA", "001", "é", "β", "中", "1,5", "a", "b"])
TEXT = st.lists(AWKWARD | st.characters(categories=("L", "N", "P", "S")), max_size=5).map("".join)
NAMES = TEXT.map(lambda text: tidy(text.replace("\n", "_"))).filter(bool)
NUMBERS = st.floats(-1e100, 1e100, allow_subnormal=False) | st.just(np.nan) | st.integers(-9, 9)


@st.composite
def tables(draw):
    features, samples = (draw(st.lists(NAMES, min_size=1, max_size=5, unique=True)) for _ in "fs")

    def frame(name, rows, columns, cell):
        cells = [[draw(cell) for _ in columns] for _ in rows]
        return pd.DataFrame(cells, pd.Index(rows, name=name), columns, dtype=object)

    def metadata(name, ids):
        # With both tabs and line breaks inside its cells, a row cannot be told from stray quotes.
        has_tabs = "\t" in "".join(ids) or draw(st.booleans())
        text = TEXT.map(lambda cell: cell.replace("\n" if has_tabs else "\t", " "))
        names = NAMES.filter(lambda name: has_tabs or "\t" not in name)
        columns = draw(st.lists(names, min_size=1, max_size=3, unique=True))
        return frame(name, draw(st.permutations(ids)), columns, text)

    matrix = frame("dataMatrix", features, samples, NUMBERS).astype(float)
    return matrix, metadata("sampleMetadata", samples), metadata("variableMetadata", features)


@settings(max_examples=300)
@given(tables())
def test_writing_then_reading_returns_the_study(tmp_path_factory, written):
    folder = tmp_path_factory.mktemp("study")
    for table in written:
        (folder / f"{table.index.name}.tsv").write_bytes(tsv(table, 17))
    study = biosift.read_study(folder)
    matrix = written[0].loc[sorted(written[0].index), sorted(written[0].columns)]
    assert (study.feature_ids, study.sample_ids) == (list(matrix.index), list(matrix.columns))
    np.testing.assert_allclose(study.values, matrix, rtol=1e-15)
    for metadata, table in zip((study.samples, study.features), written[1:], strict=True):
        assert metadata.header == [table.index.name, *table.columns]
        assert metadata.rows == [[name, *row] for name, row in table.iterrows()]


PIECES = st.sampled_from(
    [
        b"",
        b"\t",
        b"\n",
        b'"',
        b",",
        b";",
        b" ",
        b"\r",
        b"\0",
        b"\xff",
        b"NA",
        b"-",
        b"e999",
        b"9" * 30,
    ]
) | st.binary(max_size=3)
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 5, 10**6]), PIECES), min_size=1, max_size=4
)


def mangled(content, edits):
    for place, length, piece in edits:
        start = int(place**2 * len(content))  # Headers deserve more than their share.
        content = content[:start] + piece + content[start + length :]
    return content


@settings(max_examples=400)
@given(st.sampled_from(["dataMatrix", "sampleMetadata", "variableMetadata"]), EDITS)
def test_a_mangled_table_gives_a_result_or_an_input_error(tmp_path_factory, table, edits):
    matrix, samples = frames(features=3, controls=6, cases=6, shifts=(6,))
    variables = pd.DataFrame({"mz": [1, 2, 3]}, matrix.index)
    folder = save(
        tmp_path_factory.mktemp("study"), matrix, samples.assign(age=range(12)), variables
    )
    path = folder / f"{table}.tsv"
    path.write_bytes(mangled(path.read_bytes(), edits))
    with suppress(InputError):
        result = biosift.select(folder, "anova", response="group", folds=0, threads=1)
        assert set(result.variable_metadata["group_anova_sig"]) <= {0, 1}


@pytest.fixture(scope="module", params=["biosigner", "panel"])
def saved(request):
    options = {"trees": 3, "alpha": 0.3} if request.param == "biosigner" else {}
    matrix, samples = frames(features=3)
    result = select(matrix, samples, request.param, folds=0, log="log2", **options)
    return result.model.to_json(), biosift.study_from_frames(*frames(seed=1, features=3))


def assert_predicts_or_refuses(path, content, study):
    path.write_bytes(content)
    with suppress(InputError):
        result = biosift.predict(study, path, threads=1)
        assert len(result.sample_metadata) == 40
        assert re.search("predicts|ranks|Nothing to apply", result.finding)


@settings(max_examples=100)
@given(EDITS)
def test_a_mangled_model_file_gives_a_result_or_an_input_error(tmp_path_factory, saved, edits):
    path = tmp_path_factory.getbasetemp() / "model.json"
    assert_predicts_or_refuses(path, mangled(saved[0], edits), saved[1])


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@settings(max_examples=300)
@given(st.data())
def test_a_model_with_any_value_replaced_never_crashes(tmp_path_factory, saved, data):
    model = json.loads(saved[0])
    spots = list(places(model))
    node, key = spots[data.draw(st.integers(0, len(spots) - 1))]
    odd = [None, -1, 0, 2, 7, 65535, 2**31, 1e308, -1e99, "", "f00", [], {}, True, "drop"]
    node[key] = data.draw(st.sampled_from(odd))
    if node[key] == "drop":
        del node[key]
    path = tmp_path_factory.getbasetemp() / "model.json"
    assert_predicts_or_refuses(path, json.dumps(model).encode(), saved[1])
