"""W4M's Generic Filter, applied to a `_sig` column, keeps exactly the signature.

It removes the rows that match a rule. A row with NA matches none, and so it stays.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import biosift

DATA = Path(__file__).parents[2] / "test-data"


def remove_lower_than_1(column):
    assert pd.api.types.is_numeric_dtype(column), "Generic Filter refuses a column of text."
    return column.index[~(column < 1)]


def remove_level_0(column):
    return column.index[column.astype(str) != "0"]


@pytest.mark.parametrize("method", ["biosigner", "panel", "anova"])
def test_filtering_keeps_exactly_the_signature(tmp_path, method):
    matrix, samples, features = (
        pd.read_csv(DATA / f"{name}.tsv", sep="\t", index_col=0)
        for name in ("dataMatrix", "sampleMetadata", "variableMetadata")
    )
    # Features that are never analysed are the ones that could be left NA.
    matrix.loc["constant"], matrix.loc["missing"] = 5.0, np.nan
    features.loc["not_measured"] = features.iloc[0]
    study = biosift.study_from_frames(matrix, samples, features)
    options = {"classifiers": "plsda,svm"} if method == "biosigner" else {}
    biosift.select(study, method, response="class", log="log10", folds=0, **options).write(tmp_path)

    written = pd.read_csv(tmp_path / "variableMetadata.tsv", sep="\t", index_col=0)
    signature = set(pd.read_csv(tmp_path / "signature.tsv", sep="\t")["feature"])
    assert signature
    assert {"constant", "missing", "not_measured"} <= set(written.index)
    for rule in (remove_lower_than_1, remove_level_0):
        assert set(rule(written[f"class_{method}_sig"])) == signature
