"""Small studies for tests."""

import numpy as np
import pandas as pd

import biosift
from biosift.outcomes.classes import classes_of
from biosift.outcomes.kinds import simulated_outcome
from biosift.selectors import METHODS
from biosift.study.cohort import Cohort

# Every method that selects, with options that make the slow ones quick.
QUICK = {
    **{name: {} for name in METHODS if name != "fixed"},
    "biosigner": {"bootstraps": 20, "trees": 40},
    "rfe": {"bootstraps": 8, "trees": 20, "classifiers": "plsda,randomforest,svm"},
    "ppea": {"max_draws": 2000},
    "splsda": {"sparsities": (0.5, 0.9), "max_components": 2},
}


def cohort(seed=0, features=30, controls=20, cases=20, shifts=(2.5, -2.5)):
    case = np.arange(controls + cases) >= controls
    values = np.random.default_rng(seed).normal(10, 1, (features, len(case)))
    values[: len(shifts)] += np.outer(shifts, case)
    return Cohort.independent(values, case)


def frames(seed=0, **shape):
    """dataMatrix and sampleMetadata. The markers are f00, f01..."""
    made = cohort(seed, **shape)
    features = [f"f{index:02}" for index in range(len(made.values))]
    samples = [f"s{index:03}" for index in range(len(made.case))]
    metadata = pd.DataFrame({"group": np.where(made.case, "ill", "healthy")}, samples)
    return pd.DataFrame(made.values.round(4), features, samples), metadata


def select(matrix, samples, method="panel", variables=None, **options):
    study = biosift.study_from_frames(matrix, samples, variables)
    return biosift.select(
        study, method, **{"response": "group", **QUICK.get(method, {}), **options}
    )


def save(folder, matrix, samples, variables=None):
    folder.mkdir(exist_ok=True)
    tables = {"dataMatrix": matrix, "sampleMetadata": samples, "variableMetadata": variables}
    for name, table in tables.items():
        if table is not None:
            table.to_csv(folder / f"{name}.tsv", sep="\t", na_rep="NA", index_label=name)
    return folder


def read(path):
    return pd.read_csv(path, sep="\t", index_col=0, keep_default_na=False, na_values=["NA"])


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def codes(result):
    return [check.code for check in result.checks]


def classes(labels):
    labels = np.asarray(labels)
    return classes_of("class", labels, [(str(code),) for code in range(labels.max() + 1)])


# The options that name each further kind of outcome.
KINDS = {
    "classes": {"response": "class"},
    "continuous": {"response": "severity"},
    "survival": {"response": "time", "event": "event"},
}


def outcome_frames(kind, seed=0, samples=60, features=30, effect=4):
    """dataMatrix and sampleMetadata. The markers are f00, f01 and f02."""
    rng = np.random.default_rng(seed)
    outcome, patterns = simulated_outcome(kind, 3, samples, rng)
    values = rng.normal(10, 1, (features, samples))
    values[:3] += effect * patterns
    ids = [f"s{index:03}" for index in range(samples)]
    matrix = pd.DataFrame(values.round(4), [f"f{index:02}" for index in range(features)], ids)
    return matrix, pd.DataFrame(outcome.cells, ids)
