"""Does the verdict withstand a study's structure and the seed, and what does that cost?"""

from functools import partial

import numpy as np
import pandas as pd

import biosift
from benchmarks import designs, studies
from benchmarks.pages import publish, table
from biosift.core.parallel import spread
from biosift.core.streams import Stream

RUNS, RUNS_WITH_MARKERS, SEEDS = 200, 50, range(1, 11)


def verdict(design: designs.Design, method: str, seed: int) -> str:
    study = design((Stream(seed) / "verdicts").generator())
    result = biosift.select(study, method, response="class", threads=1)
    return result.performance["verdict"].iloc[0]


def verdicts(design: designs.Design, method: str, runs: int) -> np.ndarray:
    return np.array(spread(partial(verdict, design, method), range(runs), method, processes=True))


def shares(scenarios: dict[str, designs.Design], methods: tuple[str, ...], runs: int) -> str:
    kinds, rows = ("validated", "confounded"), []
    for name, design in scenarios.items():
        found = [verdicts(design, method, runs) for method in methods]
        rows.append([name, *(f"{np.mean(own == kind):.1%}" for own in found for kind in kinds)])
    return table(["Study", *(f"`{method}`, {kind}" for method in methods for kind in kinds)], rows)


def public_run(name: str, method: str, seed: int) -> pd.Series:
    options = studies.options(name) | {"seed": seed, "threads": 1}
    return biosift.select(studies.study(name), method, **options).performance.iloc[0]


def seeds() -> None:
    rows, methods = [], ("panel", "lasso")
    for name in studies.ALL_TWO_CLASS:
        rows.append([name])
        for method in methods:
            runs = pd.DataFrame(spread(partial(public_run, name, method), SEEDS, processes=True))
            counts, auc = runs["verdict"].value_counts(), runs["heldout_auc"]
            rows[-1] += [
                f"{counts.iloc[0]} {counts.index[0]}",
                f"{auc.mean():.3f} ± {auc.std():.3f}",
            ]
    header = [text for method in methods for text in (f"`{method}`", "AUC")]
    publish("validation.md", "seeds", table(["Study", *header], rows))


def main() -> None:
    publish("validation.md", "structure", shares(designs.WITHOUT_MARKERS, ("panel", "vip"), RUNS))
    publish(
        "validation.md",
        "price",
        shares(designs.WITH_MARKERS, ("panel", "lasso"), RUNS_WITH_MARKERS),
    )
    seeds()
