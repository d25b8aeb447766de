"""Matching ions between runs: on simulated warps, and on a real pair against metabCombiner."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

import biosift
from benchmarks import studies
from benchmarks.pages import publish, table
from biosift.core.streams import Stream
from biosift.evaluation.counterparts import find_counterparts
from biosift.evaluation.new_samples import Predicting
from biosift.stats.ion_matching import Ions, match_ions
from biosift.study.scale import Scale

PANEL = 12


def simulated_runs(seed: int, size: int = 2000) -> tuple[Ions, Ions, np.ndarray]:
    """Also each old ion's place among the new, or -1. A third have isomers; a fifth are lost."""
    rng = Stream(seed).generator()
    family = np.sort(
        np.where(
            rng.random(size) < 0.35, rng.integers(size // 8, size=size), size + np.arange(size)
        )
    )
    mz = rng.uniform(80, 1000, 2 * size)[family]
    place = (rng.beta(0.8, 1.2, 2 * size)[family] + rng.normal(0, 0.06, size)) % 1
    level, knots = rng.normal(11, 1.8, size), np.cumsum(np.r_[0, rng.gamma(4, 1, 6)])
    warped = np.interp(place, np.linspace(0, 1, 7), knots / knots[-1])
    warped += rng.uniform(0.001, 0.004) * rng.standard_t(3, size)
    warped += rng.normal(0, 0.015, size) * (rng.random(size) < rng.uniform(0, 0.2))
    old = Ions(mz * (1 + rng.normal(0, 2e-6, size)), 900 * place, level)
    new_mz = mz * (1 + rng.normal(rng.uniform(-8e-6, 8e-6), 2e-6, size))
    kept, new = (
        rng.random(size) < 0.8,
        Ions(new_mz, 12 * warped, level + rng.normal(0.5, 0.5, size)),
    )
    return old, Ions(*(own[kept] for own in new)), np.where(kept, np.cumsum(kept) - 1, -1)


def simulated(seed: int) -> tuple[float, float]:
    """The shares of the shared ions that are matched rightly, and of the matches that are wrong."""
    old, new, truth = simulated_runs(seed)
    pairs = match_ions(old, new, 30)
    right = truth[pairs.old] == pairs.new
    return right.sum() / (truth >= 0).sum(), 1 - right.mean()


def known_pairs() -> dict[str, str]:
    old, new = (
        pd.read_csv(studies.DATA / name / "variableMetadata.tsv", sep="\t").dropna(subset="match")
        for name in ("plasmaRuns", "plasmaRuns_2")
    )
    return dict(old.merge(new, on="match").filter(like="variableMetadata").to_numpy())


def by_models(truth: dict[str, str]) -> dict[str, str]:
    """Each known ion is in a saved model of twelve, which carries its own landmarks."""
    frames = (
        pd.read_csv(studies.DATA / "plasmaRuns" / f"{name}.tsv", sep="\t", index_col=0)
        for name in ("dataMatrix", "variableMetadata")
    )
    matrix, variables = frames
    samples = pd.DataFrame({"class": np.arange(matrix.shape[1]) % 2}, matrix.columns)
    old, new = (
        biosift.study_from_frames(matrix, samples, variables[["mz", "rt"]]),
        studies.study("plasmaRuns_2"),
    )
    found, ids = {}, list(truth)
    for part in np.array_split(Stream(1).generator().permutation(ids), len(ids) // PANEL):
        model = biosift.select(
            old, "fixed", features=list(part), response="class", subject="none", folds=0
        ).model
        wanted = [*model.features, *model.substitutes, *model.reference]
        matches = find_counterparts(new, wanted, Scale(True, "non-positive"), {}, Predicting())
        found |= {name: new.feature_ids[matches[name].row] for name in part if name in matches}
    return found


def by_peer() -> dict[str, str]:
    line = [
        "Rscript",
        Path(__file__).with_name("combiner.R"),
        studies.DATA / "plasmaRuns",
        studies.DATA / "plasmaRuns_2",
    ]
    printed = subprocess.check_output(line, text=True).splitlines()
    return dict(line.split("\t") for line in printed if line.count("\t") == 1)


def main() -> None:
    right, wrong = np.mean([simulated(seed) for seed in range(20)], axis=0)
    rows, truth = (
        [["20 simulated pairs of runs", "biosift", f"{right:.1%}", f"{wrong:.1%}"]],
        known_pairs(),
    )
    for name, found in (("biosift", by_models(truth)), ("metabCombiner", by_peer())):
        fates = [found[old] == new for old, new in truth.items() if old in found]
        shares = (f"{fates.count(fate) / len(truth):.1%}" for fate in (True, False))
        rows.append([f"plasmaRuns, {len(truth)} known pairs", name, *shares])
    publish(
        "new-cohort.md",
        "matching",
        table(["Runs", "Program", "Matched rightly", "Matched wrongly"], rows),
    )
