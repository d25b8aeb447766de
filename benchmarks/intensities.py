"""Are the defaults right on raw intensities? Every run draws its own sizes and shares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

import biosift
from benchmarks import studies
from benchmarks.pages import publish, table
from biosift.core.parallel import spread
from biosift.core.streams import Stream

RUNS, MARKERS = 400, 4
METHODS = ("anova", "panel")


@dataclass
class Draft:
    """Natural logarithms of (features, samples), in standard deviations. Cases come first."""

    rng: np.random.Generator
    z: np.ndarray
    case: np.ndarray
    subjects: np.ndarray | None = None
    gap: float = np.nan
    is_logged: bool = False

    @classmethod
    def of(cls, rng, cases=(14, 27), controls=(14, 27), shift=0.0):
        cases, controls = rng.integers(*cases), rng.integers(*controls)
        case = np.arange(cases + controls) < cases
        z = rng.normal(size=(rng.integers(150, 700), len(case)))
        z[:MARKERS] += shift * rng.uniform(0.95, 1.15) * case
        return cls(rng, z, case)

    def lose(self, low, high):
        self.z[self.rng.random(self.z.shape) < self.rng.uniform(low, high)] = np.nan
        return self

    def frames(self):
        rows = (len(self.z), 1)
        logs = self.rng.normal(11, 1.5, rows) + self.rng.uniform(0.3, 1.1, rows) * self.z
        values = np.nan_to_num(logs if self.is_logged else np.exp(logs), nan=self.gap)
        ids = [f"s{at}" for at in range(len(self.case))]
        samples = pd.DataFrame({"class": np.where(self.case, "case", "control")}, ids)
        if self.subjects is not None:
            samples["who"] = self.subjects
        return pd.DataFrame(values, [f"f{at}" for at in range(len(values))], ids), samples

    def select(self, method, **options):
        subject = "none" if self.subjects is None else "who"
        study = biosift.study_from_frames(*self.frames())
        fixed = {"response": "class", "folds": 0, "subject": subject, "threads": 1}
        return biosift.select(study, method, **fixed | options)


def gaps(written, rng):
    draft = Draft.of(rng, shift=2.2).lose(0.04, 0.18)
    draft.gap = written
    return draft


def censored(rng):
    draft = Draft.of(rng, (16, 31), (16, 31), shift=3).lose(0, 0.05)
    limits = np.nanquantile(draft.z[:MARKERS, ~draft.case], rng.uniform(0.6, 0.85), axis=1)
    draft.z[:MARKERS][draft.z[:MARKERS] < limits[:, None]] = np.nan
    return draft


def one_class_only(rng):
    draft = Draft.of(rng, (11, 25), (11, 50)).lose(0, 0.05)
    draft.z[:MARKERS, draft.case == (rng.random() < 0.5)] = np.nan
    return draft


def noisier(share, low, high, rng):
    draft = Draft.of(rng, (7, 15), (30, 66))
    draft.z[: round(share * len(draft.z)), draft.case] *= rng.uniform(low, high)
    return draft


def skewed(rng):
    draft = Draft.of(rng, (6, 12), (50, 95))
    draft.z += rng.gamma(1, rng.uniform(0, 1.5), draft.z.shape)  # Even after a logarithm.
    return draft


def logged_with_zeros(rng):
    draft = Draft.of(rng, (6, 12), (50, 95)).lose(0.02, 0.1)
    draft.gap, draft.is_logged = 0, True
    return draft


def sparse(rng):
    return Draft.of(rng).lose(0.55, 0.8)


def pairs(singles, shift, spread, rng):
    count, extra, loners = rng.integers(11, 20), rng.integers(3, 12), rng.random(12) < 0.3
    case = np.concatenate([np.arange(2 * count) < count, loners[:extra]])
    subjects = np.concatenate([np.arange(2 * count) % count, count + np.arange(extra)])
    z = rng.normal(size=(rng.integers(150, 700), len(case))) * np.where(case, spread, 1)
    z += rng.uniform(1, 4) * rng.normal(size=(len(z), count + extra))[:, subjects]
    z[:MARKERS] += shift * case
    kept = slice(None if singles else 2 * count)
    return Draft(rng, z[:, kept] / 3, case[kept], subjects[kept])


def clean(rng):
    draft = Draft.of(rng, (10, 30), (10, 60))
    draft.z[:MARKERS] += 4.3 * np.sqrt(1 / draft.case.sum() + 1 / (~draft.case).sum()) * draft.case
    draft.is_logged = True
    return draft


Scenario = Callable[[np.random.Generator], Draft]
WITH_MARKERS: dict[str, Scenario] = {
    "4 to 18% of the cells lost, written as NA": partial(gaps, np.nan),
    "The same, written as 0": partial(gaps, 0),
    "Markers below the limit of detection in 60 to 85% of the controls": censored,
    "Markers present in one class only": one_class_only,
    "11 to 19 pairs": partial(pairs, False, 2.4, 1),
    "The same with 3 to 11 more subjects, seen once": partial(pairs, True, 2.4, 1),
}
NOISE: dict[str, Scenario] = {
    "7 to 14 cases vary 1.5 to 3 times as much as 30 to 65 controls": partial(noisier, 1, 1.5, 3),
    "The same classes; a tenth of the features vary 2 to 4 times as much": partial(
        noisier, 0.1, 2, 4
    ),
    "6 to 11 cases, 50 to 94 controls, skewed even when logged": skewed,
    "The same classes, logged, with 2 to 10% zeros": logged_with_zeros,
    "Each feature detected in 20 to 45% of the samples": sparse,
    "Pairs and singles, with cases twice as variable": partial(pairs, True, 0, 2),
}


def run(scenario: Scenario, method: str, options: dict, seed: int) -> tuple[float, bool]:
    """The share of the markers found, and whether anything was selected."""
    selected = (
        scenario((Stream(seed) / "intensities").generator()).select(method, **options).selected
    )
    return np.mean([f"f{at}" in selected for at in range(MARKERS)]), bool(selected)


def rates(scenario: Scenario, method: str, runs: int = RUNS, **options) -> np.ndarray:
    results = spread(partial(run, scenario, method, options), range(runs), method, processes=True)
    return np.mean(results, axis=0)


def auc(task: tuple[str, str, str, int]) -> float:
    name, method, log, seed = task
    options = studies.options(name) | {"log": log, "seed": seed, "threads": 1, "repeats": 1}
    try:
        return (
            biosift.select(studies.study(name), method, **options).performance["heldout_auc"].item()
        )
    except biosift.InputError:  # Negative values have no logarithm.
        return np.nan


def simulated() -> None:
    rows = [[name, *(f"{rates(s, m)[0]:.1%}" for m in METHODS)] for name, s in WITH_MARKERS.items()]
    publish("preparation.md", "found", table(["Markers found", *METHODS], rows))
    rows = [[name, *(f"{rates(s, m)[1]:.1%}" for m in METHODS)] for name, s in NOISE.items()]
    halved = (f"{rates(sparse, m, impute='half-minimum')[1]:.1%}" for m in METHODS)
    rows.insert(5, ["The same, with `--impute half-minimum`", *halved])
    publish("preparation.md", "noise", table(["Runs that selected anything", *METHODS], rows))
    power = [f"{rates(clean, 'anova', test=test)[0]:.1%}" for test in ("auto", "anova")]
    publish("preparation.md", "power", table(["`--test auto`", "`--test anova`"], [power]))


def public() -> None:
    keys = [(m, log) for m in ("panel", "elastic-net") for log in ("auto", "none", "log10")]
    rows = []
    for name in studies.ALL_TWO_CLASS:
        tasks = [(name, *key, seed) for key in keys for seed in (1, 2, 3)]
        means = np.reshape(spread(auc, tasks, name, processes=True), (len(keys), -1)).mean(axis=1)
        rows.append([name, *(f"{mean:.3f}".replace("nan", "refused") for mean in means)])
    header = ["Study", *(f"{method}, {log}" for method, log in keys)]
    publish("preparation.md", "logarithm", table(header, rows))


def main() -> None:
    simulated()
    public()
