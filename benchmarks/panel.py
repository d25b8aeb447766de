"""Panel against biosigner, the penalised methods and a plain baseline, on the same folds."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import ClassVar

import numpy as np
import pandas as pd

import biosift
from benchmarks import calibration, studies
from benchmarks.calibration import validated
from benchmarks.pages import publish, table
from biosift.core.settings import Contrast, Preprocessing
from biosift.core.streams import Stream
from biosift.evaluation.simulation_settings import Simulating
from biosift.models.linear import Linear
from biosift.outcomes.classes import Classes
from biosift.pipeline.recipe import Recipe
from biosift.selectors.base import Details, Selection, Selector, Signature
from biosift.selectors.lists import parse_method
from biosift.selectors.panel import Panel
from biosift.stats.ranks import places, unit_ranks
from biosift.study.cohort import Cohort
from biosift.study.design import make_design

FOLD_SEEDS = (1, 2)
NULL_RUNS = 1000
SIMULATED = {
    "LC-MS, n = 40": {"samples": 40, "effect": 1.7},
    "LC-MS, n = 80": {"samples": 80, "features": 1000, "markers": 6, "effect": 1.1},
    "LC-MS, n = 120, 20% cases": {"samples": 120, "case_share": 0.2, "effect": 1.2},
    "LC-MS, 25 pairs": {"samples": 50, "paired": True, "markers": 4, "effect": 1.2},
    "LC-MS, n = 100, weak": {"samples": 100, "markers": 12, "effect": 0.6},
}


@dataclass(frozen=True, kw_only=True)
class Baseline(Selector):
    """The five best rank sums if the best beats 1,000 permutations, and a shrunken discriminant."""

    name: ClassVar[str] = "baseline"

    def description(self) -> str:
        return str(self.__doc__)

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        ranks, case = unit_ranks(cohort.values), cohort.case
        strength = np.abs(ranks @ case)
        null = np.abs(ranks @ case[cohort.permutations(stream.generator(), 1000)].T).max(axis=0)
        rank, signature = places(-strength), Signature()
        if strength.max() > np.quantile(null, 0.95) + 1e-9:
            chosen = np.flatnonzero(rank <= 5)
            values = cohort.values[chosen]
            high, low = values[:, case].mean(axis=1), values[:, ~case].mean(axis=1)
            covariance = np.cov(values - np.where(case, high[:, None], low[:, None]))
            weights = np.linalg.solve(
                0.7 * covariance + 0.3 * np.diag(np.diag(covariance)), high - low
            )
            signature = Signature(chosen, Linear(weights, -weights @ (high + low) / 2, 0))
        return Selection({self.key: signature}, rank, lambda ids: Details())


def cohorts(name: str, seed: int) -> Cohort:
    if name in studies.TWO_CLASS:
        return studies.cohort(name)
    if name not in SIMULATED:
        return Simulating().scenario(100, 205, 0.4).draw(Stream(seed)).cohort
    options = SIMULATED[name]
    contrast = Contrast(response="class", subject="subject" if "paired" in options else "")
    return make_design(biosift.example(seed=seed, **options).study, contrast).cohort


def comparison() -> pd.DataFrame:
    selectors = [Panel(), Baseline(), *map(parse_method, ("biosigner", "lasso", "elastic-net"))]
    rows = []
    for name in (*studies.TWO_CLASS, *SIMULATED, "Kirpich, n = 100"):
        for seed in FOLD_SEEDS:
            cohort = cohorts(name, seed)
            for selector in selectors:
                recipe = Recipe(Preprocessing(), selector)
                for model, held in validated(recipe, cohort, Stream(seed), "1").items():
                    numbers = held.accuracy.value, held.stability.nogueira
                    rows.append([name, model, *numbers, np.mean([len(s) for s in held.selections])])
    results = pd.DataFrame(rows, columns=["study", "model", "accuracy", "stability", "size"])
    return results.groupby(["study", "model"], sort=False).mean().reset_index()


def null_rate(
    subjects: int, share: float, replicates: int, paired: bool, spread: float = 1
) -> float:
    selected = 0
    for run in range(NULL_RUNS):
        stream = Stream(run) / "panel"
        cohort = calibration.simulated(stream.generator(), subjects, share, replicates)
        if paired:
            cohort = replace(cohort, outcome=Classes("class", np.arange(cohort.size) % 2))
        cohort = replace(cohort, values=cohort.values * np.where(cohort.case, spread, 1))
        selected += Panel().select(cohort, stream / "select").mask.any()
    return selected / NULL_RUNS


def seed_agreement(name: str) -> float:
    recipe = Recipe(Preprocessing(), Panel())
    masks = [recipe.fit(studies.cohort(name), Stream(seed)).mask for seed in range(10)]
    return np.mean([(a & b).sum() / (a | b).sum() for a, b in combinations(masks, 2)])


def main() -> None:
    results = comparison()
    public = results["study"].isin(list(studies.TWO_CLASS))
    means = [
        part.groupby("model", sort=False).mean(numeric_only=True)
        for part in (results, results[public])
    ]
    rows = [
        [
            f"`{model}`",
            *(f"{m.at[model, c]:.3f}" for m in means for c in ("accuracy", "stability")),
            f"{row['size']:.1f}",
        ]
        for model, row in means[0].iterrows()
    ]
    header = [
        "Model",
        "Accuracy",
        "Stability",
        "Accuracy, public only",
        "Stability, public only",
        "Size",
    ]
    publish("panel.md", "means", table(header, rows))

    cells = results.assign(
        cell=[
            f"{a:.2f} / {s:.2f}".replace("nan", "NA")
            for a, s in zip(results["accuracy"], results["stability"], strict=True)
        ]
    )
    wide = cells.pivot(index="study", columns="model", values="cell").loc[
        results["study"].unique(), results["model"].unique()
    ]
    header = [
        "Study",
        *(model.replace("biosigner_", "biosigner ").replace("randomf", "f") for model in wide),
    ]
    publish("panel.md", "studies", table(header, wide.reset_index().to_numpy()))

    designs = {
        "20 against 20": (40, 0.5, 1, False),
        "6 against 54": (60, 0.1, 1, False),
        "10 cases that vary twice as much as 40 controls": (50, 0.2, 1, False, 2),
        "20 subjects, three replicates each": (20, 0.5, 3, False),
        "15 pairs": (15, 0.5, 2, True),
    }
    rows = [[name, f"{null_rate(*design):.1%}"] for name, design in designs.items()]
    publish(
        "panel.md", "noise", table(["Design", f"Selected anything, of {NULL_RUNS:,} runs"], rows)
    )
    agreement = [seed_agreement(name) for name in studies.TWO_CLASS]
    publish("panel.md", "seeds", table(list(studies.TWO_CLASS), [agreement]))
