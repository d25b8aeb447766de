"""Does noise get validated, and does the AUC's interval cover what it claims to?"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from benchmarks import studies
from benchmarks.pages import publish, table
from biosift.core.parallel import spread
from biosift.core.settings import Checking, Preprocessing
from biosift.core.streams import Stream
from biosift.evaluation.folds import Trial
from biosift.evaluation.scoring import Performance
from biosift.evaluation.validation import validate
from biosift.outcomes.class_scores import AUC, SENSITIVITY, SPECIFICITY
from biosift.pipeline.recipe import Fitted, Recipe
from biosift.selectors.lists import parse_method
from biosift.stats.effects import auc
from biosift.study.cohort import Cohort

NULL_METHODS = (
    *("panel", "anova", "anova:adjustment=none", "lasso", "elastic-net", "ridge", "pam", "vip"),
    *("splsda", "rfe:bootstraps=10", "ppea:max-draws=2000", "biosigner:trees=100"),
)
SIGNAL_METHODS = ("panel", "anova", "lasso", "ridge", "pam", "biosigner:classifiers=plsda")
# subjects, share of cases, replicates of each subject
NOISE = [
    *((size, 0.5, 1) for size in (20, 30, 50, 100, 200)),
    *((40, 0.2, 1), (100, 0.1, 1), (20, 0.5, 3), (30, 0.3, 2)),
]
SHUFFLED = ("sacurine", "spikedApples", "cachexia", "breastTumors", "diaplasma")
NULL_REPEATS = 15
# subjects, share of cases, replicates, shift of the three markers
SIGNAL = [
    *((20, 0.5, 1, 2.0), (40, 0.5, 1, 1.0), (60, 0.25, 1, 1.3), (100, 0.5, 1, 0.7)),
    *((200, 0.5, 1, 0.6), (30, 0.5, 3, 1.3)),
]
SIGNAL_REPEATS = 35
FEATURES, MARKERS, FRESH_SUBJECTS = 200, 3, 2000


def simulated(
    rng: np.random.Generator, subjects: int, share: float, replicates: int, shift: float = 0
) -> Cohort:
    """Normal noise with a common factor. A subject's replicates correlate at 0.8."""
    case = np.arange(subjects) < round(subjects * share)
    values = rng.normal(size=(FEATURES, subjects))
    values[: FEATURES // 2] = 0.8 * values[: FEATURES // 2] + 0.6 * rng.normal(size=subjects)
    values[-MARKERS:] += shift * case
    subject = np.repeat(np.arange(subjects), replicates)
    values = values[:, subject]
    if replicates > 1:
        values = values + 0.5 * rng.normal(size=values.shape)
    return replace(Cohort.independent(values, case[subject]), subjects=subject)


def validated(
    recipe: Recipe, cohort: Cohort, stream: Stream, repeats: str = "auto"
) -> Mapping[str, Performance]:
    checking, sizes = Checking(repeats=repeats), recipe.fit(cohort, stream / "all").sizes
    trial = Trial(recipe, cohort, checking.folds)
    return validate(trial, sizes, checking, stream).models


def null_run(methods: tuple[str, ...], task: tuple[object, int]) -> list[dict[str, object]]:
    source, repeat = task
    stream = Stream(repeat) / str(source)
    if isinstance(source, tuple):
        cohort = simulated(stream.generator(), *source)
    else:
        cohort = studies.cohort(str(source))
        cohort = cohort.shuffled(stream.generator())
    rows: list[dict[str, object]] = []
    for method in methods:
        recipe = Recipe(Preprocessing(), parse_method(method))
        models = validated(recipe, cohort, stream)
        for model, held in models.items():
            name = model if len(models) > 1 else method
            rows.append(
                {
                    "run": str(task),
                    "model": name,
                    "verdict": held.verdict,
                    "auc": held.primary.value,
                }
            )
    return rows


def on_fresh(fitted: Fitted, fresh: Cohort) -> tuple[float, float, float]:
    """AUC, sensitivity and specificity. Without a model, the guess is the larger class."""
    (signature,) = fitted.selection.signatures.values()
    if not (model := signature.predictor):
        lean = np.sign(fresh.case.mean() - 0.5) / 2
        return 0.5, 0.5 + lean, 0.5 - lean
    scores = model.raw_score(fitted.inputs(signature, fresh.values))
    right = (model.link(scores) > model.cutoff) == fresh.case
    return float(auc(scores, fresh.case)), right[fresh.case].mean(), right[~fresh.case].mean()


def signal_run(methods: tuple[str, ...], task: tuple[tuple, int]) -> list[dict[str, object]]:
    """The truth is what the procedure reaches on fresh samples, trained on as many as a fold is."""
    scenario, repeat = task
    stream = Stream(repeat) / "coverage" / str(scenario)
    rng, (subjects, share, replicates, shift) = stream.generator(), scenario
    cohort = simulated(rng, *scenario)
    fresh = simulated(rng, FRESH_SUBJECTS, share, replicates, shift)
    rows: list[dict[str, object]] = []
    for method in methods:
        recipe = Recipe(Preprocessing(), parse_method(method))
        (held,) = validated(recipe, cohort, stream).values()
        trained = (simulated(rng, round(0.9 * subjects), *scenario[1:]) for _ in range(3))
        truths = np.mean([on_fresh(recipe.fit(own, stream), fresh) for own in trained], axis=0)
        for metric, truth in zip((AUC, SENSITIVITY, SPECIFICITY), truths, strict=True):
            value, low, high = held.figures[metric].numbers
            about = {"scenario": scenario, "model": method, "metric": metric.label}
            rows.append({**about, "value": value, "low": low, "high": high, "truth": truth})
    return rows


def null_results(methods: tuple[str, ...], sources: list[object], repeats: int) -> pd.DataFrame:
    tasks = list(product(sources, range(repeats)))
    runs = spread(partial(null_run, methods), tasks, "Null runs", processes=True)
    return pd.DataFrame([row for run in runs for row in run])


def signal_results(methods: tuple[str, ...], scenarios: list[tuple], repeats: int) -> pd.DataFrame:
    tasks = list(product(scenarios, range(repeats)))
    runs = spread(partial(signal_run, methods), tasks, "Signal runs", processes=True)
    results = pd.DataFrame([row for run in runs for row in run])
    truth = results.groupby(["scenario", "model", "metric"])["truth"].transform("mean")
    return results.assign(too_high=results["low"] > truth, too_low=results["high"] < truth)


def coverage(results: pd.DataFrame) -> str:
    results, rows = results.assign(covered=~(results["too_high"] | results["too_low"])), []
    for model, own in results.groupby("model", sort=False):
        shares, area = own.groupby("metric")["covered"].mean(), own[own["metric"] == AUC.label]
        worst = area.groupby("scenario")["covered"].mean().min()
        rows.append(
            [f"`{model}`", *(f"{share:.1%}" for share in (*shares, area["too_high"].mean()))]
        )
        rows[-1] += [f"{worst:.0%}", *(f"{area[name].mean():.3f}" for name in ("value", "truth"))]
    header = ["Method", *shares.index, "AUC too high", "AUC in the worst scenario"]
    return table([*header, "Held-out AUC", "Fresh AUC"], rows)


def main() -> None:
    nulls = null_results(NULL_METHODS, [*NOISE, *SHUFFLED], NULL_REPEATS)
    rows = []
    for model, own in nulls.groupby("model", sort=False):
        passed = int((own["verdict"] == "validated").sum())
        excess = binomtest(passed, len(own), 0.05, alternative="greater").pvalue
        selected = f"{(own['verdict'] != 'empty').mean():.0%}"
        area = f"{own['auc'].mean():.3f} ± {own['auc'].sem():.3f}"
        rows.append([f"`{model}`", len(own), selected, f"{passed / len(own):.1%}", excess, area])
    header = ["Model", "Runs", "Selected something", "Validated", "p of exceeding 5%"]
    print(table([*header, "Held-out AUC ± its error"], rows))

    publish(
        "validation.md",
        "coverage",
        coverage(signal_results(SIGNAL_METHODS, SIGNAL, SIGNAL_REPEATS)),
    )
