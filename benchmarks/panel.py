"""Panel against the elastic net and other short lists on the same folds, on noise and on truth.

abess, IPSS and Stabl run in the Python that $BIOSIFT_PEER_PYTHON names, if it is set.
"""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

import biosift
from benchmarks import designs, studies, timing
from benchmarks.pages import publish, table
from biosift.core.parallel import spread
from biosift.core.settings import Contrast, Preprocessing
from biosift.core.streams import Stream
from biosift.evaluation.folds import Trial
from biosift.evaluation.scoring import Performance
from biosift.evaluation.simulation_settings import Simulating
from biosift.models.path import fit_path, fit_short_list
from biosift.pipeline.preparation import prepare
from biosift.pipeline.recipe import Recipe
from biosift.selectors.base import Details, Selection, Selector, Signature
from biosift.selectors.panel import Panel
from biosift.selectors.panel_evidence import weigh_evidence
from biosift.selectors.penalised import ElasticNet
from biosift.stats.ranks import places
from biosift.study import resampling
from biosift.study.cohort import Cohort
from biosift.study.design import make_design

STUDIES = [name for name in studies.ALL_TWO_CLASS if name not in ("ST000291", "sacurineRaw")]
SEEDS, FOLDS, NULL_RUNS, TRUTH_RUNS = (1, 2, 3), 10, 400, 100
PEER_PYTHON = os.environ.get("BIOSIFT_PEER_PYTHON")
PEERS = ("abess", "IPSS", "Stabl") if PEER_PYTHON else ()
EXAMPLES = {
    "The example: 80 samples, 3 markers": {},
    "Two dominant markers": {"markers": 2, "effect": 2.5},
    "40 samples, 3 markers": {"samples": 40, "effect": 1.7},
    "1,000 features, 6 markers": {"features": 1000, "markers": 6, "effect": 1.1},
    "120 samples, 20% cases": {"samples": 120, "case_share": 0.2, "effect": 1.2},
    "25 pairs, 4 markers": {"samples": 50, "paired": True, "markers": 4, "effect": 1.2},
    "100 samples, 12 weak markers": {"samples": 100, "markers": 12, "effect": 0.6},
}
KIRPICH = "Kirpich's correlated blocks, 100 samples"


@dataclass(frozen=True, kw_only=True)
class Listed(Selector):
    """Five features that something else chose, in Panel's model."""

    name: ClassVar[str] = "listed"

    def description(self) -> str:
        return str(self.__doc__)

    def choose(self, cohort: Cohort, stream: Stream) -> np.ndarray:
        """The first to enter the elastic net."""
        path = fit_path(blended(cohort), cohort.outcome.loss, 0.5)
        entered = (np.cumsum(path.sizes, axis=0) == 0).sum(axis=0)
        sizes = path.sizes[entered.clip(max=len(path.sizes) - 1), np.arange(len(entered))]
        return path.features[np.lexsort((-sizes, entered))[:5]]

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        chosen = np.sort(self.choose(cohort, stream))
        signature = Signature(chosen, fit_short_list(cohort.values[chosen], cohort.outcome.loss))
        rank = places(~np.isin(np.arange(len(cohort.values)), chosen))
        return Selection({self.key: signature}, rank, lambda ids: Details())


def by_peer(lists: list[list[int]]) -> Selector:
    class Peer(Listed):
        def choose(self, cohort: Cohort, stream: Stream) -> np.ndarray:
            return np.array(lists[stream.path[-2]])  # The fold's number.

    return Peer()


def blended(cohort: Cohort) -> np.ndarray:
    """The view that Panel has of each sample's features."""
    alone = Cohort.independent(cohort.values, cohort.case)
    return weigh_evidence(alone).rows * np.sqrt(cohort.size, dtype=float)


def run_peer(peer: str, cohorts: list[Cohort]) -> dict[str, list]:
    arrays = {}
    for at, cohort in enumerate(prepare(own, Preprocessing()).cohort for own in cohorts):
        arrays |= {f"x{at}": blended(cohort).T, f"y{at}": cohort.outcome.codes}
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        np.savez(file.name, **arrays)
        line = [PEER_PYTHON, Path(__file__).with_name("short_lists.py"), peer, file.name]
        printed = subprocess.check_output(line, env=os.environ | {"OMP_NUM_THREADS": "1"})
    return json.loads(printed.splitlines()[-1])


def public(name: str) -> Cohort:
    return make_design(studies.study(name), studies.ALL_TWO_CLASS[name]).cohort


def peer_lists(peer: str, name: str, seed: int) -> list[list[int]]:
    cohort = public(name)
    folds = resampling.folds(cohort.grouped, (Stream(seed) / "folds").generator(), FOLDS)
    return run_peer(peer, [cohort.samples(folds != fold) for fold in np.unique(folds)])["lists"]


def compared(task: tuple[str, int]) -> list[list]:
    (name, seed), rows = task, []
    selectors = {"Panel": Panel(), "Elastic net": ElasticNet()}
    selectors |= {
        "Panel, at most five": Panel(max_features=5),
        "Elastic net's first five": Listed(),
    }
    selectors |= {f"{peer}, five": by_peer(peer_lists(peer, name, seed)) for peer in PEERS}
    cohort = public(name)
    for label, selector in selectors.items():
        scores, folds = Trial(Recipe(Preprocessing(), selector), cohort, FOLDS).run(Stream(seed))
        lists = [fold.models[selector.key].features for fold in folds]
        own = Performance(cohort.outcome, 1, [*scores.values()], True, lists, len(cohort.values))
        size = np.mean(list(map(len, lists)))
        rows.append([name, label, own.primary.value, own.stability.nogueira, size])
    return rows


def accuracy() -> None:
    runs = spread(compared, list(product(STUDIES, SEEDS)), "Studies")
    results = pd.DataFrame(chain(*runs), columns=["study", "model", "auc", "stability", "size"])
    means = results.groupby("model", sort=False).mean(numeric_only=True).itertuples()
    rows = [
        [model, f"{auc:.3f}", f"{steady:.3f}", f"{size:.1f}"] for model, auc, steady, size in means
    ]
    publish("panel.md", "means", table(["Model", "AUC", "Stability", "Size"], rows))
    each, rows = results.groupby(["study", "model"]).mean(), []
    for name in STUDIES:
        ours, net = each.loc[name, "Panel"], each.loc[name, "Elastic net"]
        rows.append(
            [name, f"{ours.auc:.3f}", f"{net.auc:.3f}", ours.stability, f"{ours['size']:.1f}"]
        )
    header = ["Study", "Panel's AUC", "Elastic net's", "Panel's stability", "Its size"]
    publish("panel.md", "studies", table(header, rows))


def speed() -> None:
    rows, peers = [], PEERS[1:]
    for name in STUDIES:
        options = studies.options(name) | {"threads": 1}
        run = partial(biosift.select, studies.study(name), **options)
        ours = timing.seconds(lambda run=run: run().finding, threads=1)
        theirs = [min(run_peer(peer, [public(name)] * 2)["seconds"]) for peer in peers]
        rows.append([name, run().performance["repeats"].item(), timing.duration(ours)])
        rows[-1] += [timing.against(own / ours, 1) for own in theirs]
    header = ["Study", "Dealings of the folds", "A validated run", *(f"One {p} fit" for p in peers)]
    publish("panel.md", "speed", table(header, rows))


def selects(design: designs.Design, seed: int) -> bool:
    study = design((Stream(seed) / "panel").generator())
    return bool(biosift.select(study, response="class", folds=0, threads=1).selected)


def noise() -> None:
    rows = []
    for name, design in designs.NOISE.items():
        runs = spread(partial(selects, design), range(NULL_RUNS), "Noise", processes=True)
        rows.append([name, f"{np.mean(runs):.1%}"])
    publish("panel.md", "noise", table(["Study", "Selected anything"], rows))


def entries(name: str, seed: int) -> tuple[int, int]:
    """How many there are, and how many of them do not differ between the classes."""
    if name == KIRPICH:
        drawn = Simulating().scenario(100, 205, 0.4).draw(Stream(seed))
        cohort, is_true = drawn.cohort, drawn.is_true
    else:
        example = biosift.example(seed=seed, **EXAMPLES[name])
        cohort = make_design(study := example.study, Contrast(response="class")).cohort
        is_true = example.tables.variable_metadata.loc[study.feature_ids, "truth"] == "marker"
    chosen = Recipe(Preprocessing(), Panel()).fit(cohort, Stream(seed)).mask
    return chosen.sum(), (chosen & ~is_true).sum()


def truth() -> None:
    totals = {
        name: np.sum(spread(partial(entries, name), range(1001, 1001 + TRUTH_RUNS), name), axis=0)
        for name in (*EXAMPLES, KIRPICH)
    }
    totals["All"] = np.mean(list(totals.values()), axis=0)
    rows = [[name, f"{n / TRUTH_RUNS:.1f}", f"{bad / n:.1%}"] for name, (n, bad) in totals.items()]
    publish("panel.md", "truth", table(["Study", "Entries", "That are no marker"], rows))


def main() -> None:
    accuracy()
    noise()
    truth()
    speed()
