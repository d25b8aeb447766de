"""biosigner against the recorded runs of the R package."""

from collections import Counter

import pandas as pd

import biosift
from benchmarks import studies
from benchmarks.pages import publish, table
from biosift.selectors.base import CLASSIFIERS

SEEDS = range(1, 11)


def main() -> None:
    reference = pd.read_csv(studies.DATA.parent / "reference" / "biosigner_runs.tsv", sep="\t")
    rows = []
    for name in studies.PAPER:
        options = {**studies.as_published(name), "folds": 0, "svm_ranking": "variance"}
        runs = [biosift.select(studies.study(name), "biosigner", seed=s, **options) for s in SEEDS]
        for classifier, title in CLASSIFIERS.items():
            theirs = reference[
                (reference["study"] == name) & (reference["classifier"] == classifier)
            ]
            signatures = [set(text.split("|")) - {""} for text in theirs["signature_s"].fillna("")]
            chosen = Counter(
                feature
                for run in runs
                for feature, by in run.signature["selected_by"].items()
                if classifier in by.split("|")
            )
            model = f"biosigner_{classifier}"
            ours = pd.Series([run.performance.at[model, "apparent_accuracy_full"] for run in runs])
            always = ", ".join(f"{f} ({chosen[f]})" for f in sorted(set.intersection(*signatures)))
            accuracies = (f"{values.mean():.3f}" for values in (theirs["accuracy_full"], ours))
            rows.append([name, title, len(theirs), *accuracies, always or "none"])
    header = ["Study", "Classifier", "R runs", "Accuracy, R", "Accuracy, biosift"]
    last = f"In every R signature (and in how many of our {len(SEEDS)})"
    publish("methods.md", "agreement", table([*header, last], rows))
