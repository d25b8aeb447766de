"""Runs the steps that the tutorial prints, and looks for the results in its solutions."""

import re
from pathlib import Path

import pandas as pd
import pytest

from biosift.frontends.galaxy import main

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial" / "tutorial.md"
TEXT = re.sub(r"^[> ]+", "", TUTORIAL.read_text(), flags=re.MULTILINE)
SOLUTIONS = " ".join("".join(re.findall(r"<solution-title>.*?\{: .solution", TEXT, re.S)).split())
STEP = re.compile(r"\{% tool \[(.+?)\]\((\w+)\) %\}.*\n((?:- .*\n)+)")


def value_of(param, shown, history):
    """What Galaxy writes to the form's file when the user sees `shown`."""
    match param.get("type"):
        case "data":
            return str(history[shown])
        case "data_column":
            position, name = re.fullmatch(r"c(\d+): (.+)", shown).groups()
            newest = [
                path
                for label, path in history.items()
                if re.fullmatch(r"\w+ sampleMetadata", label)
            ]
            assert table(newest[-1]).columns[int(position) - 2] == name
            return [int(position)]
        case "select":
            value = {option.text: option.get("value") for option in param}[shown]
            return [value] if param.get("multiple") else value
        case "boolean":
            return {"Yes": True, "No": False}[shown]
    return shown


@pytest.fixture(scope="module")
def jobs(form_fields, history_of, tmp_path_factory):
    """The output folder of each step, in order."""
    history, folders = {}, []
    for title, tool, lines in STEP.findall(TEXT):
        shown = dict(re.findall(r'\*"(.+?)"\*: `(.+?)`', lines))
        params = {param.get("label"): param for param in reversed(form_fields(tool))}
        form = {}
        for label, text in shown.items():
            name = params[label].get("name") or params[label].get("argument")[2:].replace("-", "_")
            form[name] = value_of(params[label], text, history)
        words = history_of(job := tool.removeprefix("biosift_"))
        if job in ("biosigner", "panel"):
            job, form["method"] = "select", job
        if "methods" in form:
            form["tuned_methods"] = []
        folders.append(out := tmp_path_factory.mktemp(tool))
        assert main(job, form, words, out) == 0
        # The tutorial's one use of a result is the first study's model.
        prefix = (
            form.get("study_name") or f"{title} for class on {shown.get('Data matrix')} (data 4):"
        )
        history |= {f"{prefix} {path.stem}": path for path in out.glob("*.*")}
    assert len(folders) == 14
    return folders


def table(path):
    return pd.read_csv(path, sep="\t", index_col=0)


def performance(folder, model):
    return table(folder / "performance.tsv").loc[model]


def selected(folder):
    return table(folder / "variableMetadata.tsv").loc[table(folder / "signature.tsv").index]


def says(phrase):
    assert phrase in SOLUTIONS


def test_every_lesson(jobs):
    """One test, so that the steps run once however the tests are spread over workers."""
    the_study(jobs[0])
    a_signature(*jobs[1:3])
    shuffled_labels(jobs[4])
    a_confounder(*jobs[6:8])
    a_new_cohort(jobs[2], jobs[9])
    sample_sizes(jobs[10:12])
    a_number(jobs[13])


def the_study(study):
    kinds = table(study / "sampleMetadata.tsv")["sampleType"].value_counts()
    features = table(study / "variableMetadata.tsv")
    markers = features[features["truth"] == "marker"]
    says(f"{kinds['sample']} samples, {kinds['pool']} pools and {len(features)} features")
    says(f"{markers['pcgroup'].nunique()} marker compounds with {len(markers)} ions")


def a_signature(biosigner, panel):
    (both,) = selected(biosigner).query("class_biosign_plsda == class_biosign_svm == 'S'").index
    says(f"Both selected {both}, a true {selected(biosigner).at[both, 'truth']}.")
    accuracy = performance(biosigner, "biosigner_plsda")["heldout_balanced_accuracy"]
    says(f"Its held-out balanced accuracy is {accuracy:.0%}.")
    chosen = selected(panel)
    assert set(chosen["truth"]) == {"marker"}
    assert chosen["pcgroup"].is_unique
    says(f"Panel selected {len(chosen)} features")
    accuracy = performance(panel, "panel")["heldout_balanced_accuracy"]
    says(f"The panel's held-out balanced accuracy is {accuracy:.0%}.")
    says(f"offers {table(panel / 'signature.tsv').at[both, 'substitutes']}, its carbon-13 isotope")


def shuffled_labels(biosigner):
    row = performance(biosigner, "biosigner_plsda")
    says(
        f"The apparent accuracy is {row['apparent_accuracy_s']:.0%}, and the held-out one is "
        f"{row['heldout_balanced_accuracy']:.0%}, which is chance."
    )
    says(f"The verdict is `{row['verdict']}`")


def a_confounder(naive, adjusted):
    row, (truth,) = performance(naive, "panel"), set(selected(naive)["truth"])
    says(
        f"It is {row['verdict']}, with a balanced accuracy of "
        f"{row['heldout_balanced_accuracy']:.0%}. Yet all {row['size']} features follow {truth}."
    )
    (caution,) = table(naive / "confounders.tsv").query("confounded == 1").itertuples()
    says(f"about {caution.Index} ({caution.summary})")
    assert performance(adjusted, "panel")["verdict"] == "empty"
    says(f"Age alone reaches an AUC of {performance(adjusted, 'covariates')['heldout_auc']:.1f},")


def a_new_cohort(training, prediction):
    accuracy = performance(prediction, "panel")["heldout_balanced_accuracy"]
    low, high = performance(training, "panel").filter(like="balanced_accuracy_")
    assert low < accuracy < high
    assert list(table(prediction / "matches.tsv")["matched_by"]) == ["mz_rt"] * 3
    says(f"on the new cohort the balanced accuracy is {accuracy:.0%}.")


def sample_sizes(plans):
    for plan in plans:
        row = table(plan / "sample_size.tsv").squeeze()
        says(f"effect of {row['effect']:g} needs {row['samples_needed']:.0f} samples")


def a_number(panel):
    row = performance(panel, "panel")
    says(f"explains {row['heldout_r2']:.0%} of the variance")
    says(f"off by {row['heldout_rmse']:.0f} points")


def test_its_pictures_exist():
    pictures = re.findall(r"!\[.*?\]\((\S+)", TEXT)
    assert pictures
    assert [name for name in pictures if not (TUTORIAL.parent / name).is_file()] == []
