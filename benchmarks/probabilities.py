"""Remakes the tables of docs/report.md: probabilities, cut-offs and the ROC band."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve

import biosift
from benchmarks import studies
from benchmarks.pages import publish, table
from biosift.core.parallel import spread
from biosift.evaluation.charts import held_out_charts
from biosift.stats.calibration import logit

RUNS, FRESH = 30, 3000
METHODS = ("panel", "elastic-net", "vip")


class Scenario(NamedTuple):
    samples: int
    features: int
    markers: int
    effect: float
    cases: float = 0.5
    correlation: float = 0
    tails: int = 1000  # Student's degrees of freedom.

    def draw(self, samples: int, rng: np.random.Generator, prefix: str) -> biosift.Study:
        case = np.arange(samples) < self.cases * samples
        shared = np.repeat(rng.normal(size=(self.features // 10, samples)), 10, axis=0)
        values = np.sqrt(self.correlation) * shared
        values += np.sqrt(1 - self.correlation) * rng.standard_t(self.tails, shared.shape)
        values[: 7 * self.markers : 7] += self.effect * case
        ids = [f"{prefix}{index}" for index in range(samples)]
        matrix = pd.DataFrame(10 ** (5 + 0.3 * values), range(self.features), ids)
        classes = pd.DataFrame({"class": np.where(case, "case", "control")}, ids)
        return biosift.study_from_frames(matrix.rename(index="f{}".format), classes)


SCENARIOS = {
    "60 x 200, 3 strong markers": Scenario(60, 200, 3, 1.3),
    "100 x 500, 5 markers, correlated": Scenario(100, 500, 5, 0.9, correlation=0.5),
    "150 x 300, 30 weak markers": Scenario(150, 300, 30, 0.4),
    "150 x 200, 20% cases, long tails": Scenario(150, 200, 4, 1.2, 0.2, 0.3, 4),
    "400 x 100, 8 weak markers": Scenario(400, 100, 8, 0.4, correlation=0.3),
}


def on_fresh_samples(scenario: Scenario, method: str, seed: int, **options: object) -> list[float]:
    """The slope, the sensitivity, and whether the band held the ROC curve at 80% specificity."""
    rng, common = np.random.default_rng(seed), {"subject": "none", "threads": 1}
    first, fresh = (scenario.draw(n, rng, p) for n, p in ((scenario.samples, "s"), (FRESH, "n")))
    result = biosift.select(first, method, response="class", repeats=1, **common, **options)
    if result.performance["verdict"].iloc[0] != "validated":
        return [np.nan] * 3
    scores = (
        biosift.predict(fresh, result.model, align="none", **common).prediction.scored[0].scores
    )
    said, case = result.analysis.design.outcome.probabilities(scores), scores.truth == 1
    slope = LogisticRegression(alpha=0).fit(logit(said)[:, None], case).coef_.item()
    band = held_out_charts(result.analysis)[0].series[0]
    low, high = (np.interp(0.2, band.x, end) for end in (band.low, band.high))
    truth = np.interp(0.2, *roc_curve(case, scores.raw)[:2])
    return [slope, scores.calls[case].mean(), low <= truth <= high]


def _runs(work: Callable[[int], list[float]]) -> np.ndarray:
    found = np.array(spread(work, range(RUNS), "Runs", processes=True), dtype=float)
    return found[~np.isnan(found[:, 0])].T


def _summary(slopes: np.ndarray) -> str:
    return "{:.2f} ({:.2f} to {:.2f})".format(*np.quantile(slopes, (0.5, 0.25, 0.75)))


def simulated() -> None:
    rows, covered = [], []
    for name, scenario in SCENARIOS.items():
        runs = [_runs(partial(on_fresh_samples, scenario, method)) for method in METHODS]
        covered += [held for own in runs for held in own[2]]
        aimed = _runs(partial(on_fresh_samples, scenario, "panel", min_sensitivity=0.9))
        rows.append([name, *(_summary(own[0]) for own in runs), aimed[1].mean()])
    header = ["Study", *(f"`{method}`" for method in METHODS), "Panel's sensitivity, asked for 0.9"]
    band = (
        f"The ROC band held the fresh samples' curve in {np.mean(covered):.0%} of {len(covered)} "
        "runs."
    )
    publish("report.md", "simulated", f"{table(header, rows)}\n\n{band}")


def public() -> None:
    """Trained on one cohort and applied to the other, or to the other half."""
    rows = []
    for name in ("qmdiabPlasma", "qmdiabSaliva", "sacurine", "ST000284"):
        cohort, cells = studies.cohort(name), []
        matrix = pd.DataFrame(cohort.values).rename(index="f{}".format, columns="s{}".format)
        classes = pd.DataFrame(cohort.outcome.cells, matrix.columns).set_axis(["class"], axis=1)
        for method in METHODS:
            slopes = spread(
                partial(_other_half, matrix, classes, method), range(20), name, processes=True
            )
            cells.append(_summary(np.array(slopes)[~np.isnan(slopes)]))
        rows.append([name, *cells])
    publish("report.md", "public", table(["Study", *(f"`{method}`" for method in METHODS)], rows))


def _other_half(matrix: pd.DataFrame, classes: pd.DataFrame, method: str, seed: int) -> float:
    ids = classes.groupby("class").sample(frac=0.5, random_state=seed).index
    first, second = (
        biosift.study_from_frames(matrix[own], classes.loc[own])
        for own in (ids, classes.index.difference(ids))
    )
    result = biosift.select(first, method, response="class", repeats=1, threads=1)
    if result.performance["verdict"].iloc[0] != "validated":
        return np.nan
    figures = biosift.predict(second, result.model, threads=1).performance
    return np.nan if figures is None else figures["heldout_calibration_slope"].iloc[0]


def main() -> None:
    simulated()
    public()
