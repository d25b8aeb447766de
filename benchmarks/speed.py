"""Remakes the timings in docs/benchmarks.md: `python -m benchmarks.speed [PART...]`."""

import os
import platform
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

import biosift
from benchmarks import interfaces, released, studies
from benchmarks.interfaces import SELECTING, TWO_THREADS, example, show
from benchmarks.pages import table
from benchmarks.timing import against, command, duration, peer, seconds
from biosift.core.settings import AS_IS
from biosift.core.streams import Stream
from biosift.evaluation.simulation_settings import Simulating
from biosift.models.forest import fit_forests
from biosift.pipeline.preparation import prepare
from biosift.results.tsv import tsv
from biosift.selectors import selector_class
from biosift.selectors.anova import Anova
from biosift.selectors.ppea import Ppea
from biosift.study.cohort import Cohort
from biosift.study.resampling import bootstraps


def prepared(name: str) -> Cohort:
    if name in studies.TWO_CLASS:
        return prepare(studies.cohort(name), AS_IS).cohort
    return Simulating().scenario(100, 2050, 0.4).draw(Stream(1)).cohort


def study_words(name: str) -> tuple[object, ...]:
    return studies.DATA / name, "--response", studies.TWO_CLASS[name].response


def machine() -> None:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    processor = next((line.partition(": ")[2] for line in lines if "model name" in line), "")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "pandas"))
    cores, python = os.process_cpu_count(), platform.python_version()
    show("machine", f"{cores} cores of {processor}; Python {python}, {libraries}.")


def biosigner() -> None:
    rows, ratios = [], []
    with ThreadPoolExecutor(2) as pool:  # R uses one core, so two studies run at once.
        runs = {
            n: pool.submit(peer, "biosigner", studies.cohort(n)) for n in reversed(studies.PAPER)
        }
    for name in studies.PAPER:
        targets = (40, 12, 3) if name in studies.PAPER[:2] else (120, 70, 15)
        theirs = runs[name].result()
        select = partial(biosift.select, studies.study(name), "biosigner", folds=0, threads=2)
        words = ("select", "biosigner", *study_words(name), *TWO_THREADS)
        ours = (
            seconds(partial(select, **studies.as_published(name)), 5),
            command(*words, "--folds", 0, repeats=3)[0],
            command(*words, "--repeats", 1)[0],
        )
        ratios.append(theirs / ours[0])
        cells = (
            f"{duration(t)}: {against(theirs / t, goal)}"
            for t, goal in zip(ours, targets, strict=True)
        )
        rows.append([name, duration(theirs), *cells])
    rows.append(["Geometric mean", "", against(np.exp(np.mean(np.log(ratios))), 450), "", ""])
    header = ["Study", "R biosigner", "The selection", "Command, `--folds 0`", "Validated command"]
    show("biosigner", table(header, rows))


def peers() -> None:
    rows = []

    def add(work: str, name: str, package: str, theirs: float, ours: float, target: float) -> None:
        rows.append(
            [work, name, package, duration(theirs), duration(ours), against(theirs / ours, target)]
        )

    for name in ("sacurine", "diaplasma"):
        cohort, rng = prepared(name), np.random.default_rng(0)
        grow = partial(fit_forests, cohort.values, cohort.case, bootstraps(cohort, rng, 50), rng)
        for threads, work in ((1, "Forest, one thread"), (2, "Forest, two threads")):
            add(
                work,
                name,
                "ranger",
                peer("ranger", cohort, threads),
                seconds(grow, 3, threads) / 50,
                3,
            )
    cohort = prepared("leukemia")
    draws = partial(
        Ppea(max_draws=20_000).estimate, cohort, np.arange(len(cohort.values)), Stream(1)
    )
    add("One PPEA draw", "leukemia", "pamr", peer("ppea", cohort), seconds(draws) / 20_000, 3000)
    for name in ("sacurine", "diaplasma", "leukemia"):
        cohort = prepared(name)
        add(
            "ANOVA",
            name,
            "limma",
            peer("anova", cohort),
            seconds(partial(Anova(test="anova").run_test, cohort), 25),
            2,
        )
    for method, package, names in (
        ("elastic-net", "glmnet", ("sacurine", "diaplasma", "leukemia", "100 x 2,050")),
        ("lasso", "glmnet", ("sacurine", "leukemia")),
        ("ridge", "glmnet", ("sacurine", "leukemia")),
        ("pam", "pamr", ("sacurine", "leukemia")),
        ("vip", "ropls", ("sacurine", "leukemia")),
        ("splsda", "spls", ("sacurine",)),
    ):
        for name in names:
            select = partial(selector_class(method)().select, prepared(name), Stream(1))
            add(f"`{method}`", name, package, peer(method, prepared(name)), seconds(select, 5), 2)
    show("peers", table(["Work", "Study", "Peer", "Its time", "Ours", "Ratio"], rows))


def budgets() -> None:
    rows = [["`biosift --help`", against(command("--help", repeats=9)[0], 0.3, " s", at_most=True)]]
    panel = command("select", "panel", *study_words("diaplasma"), *TWO_THREADS, repeats=3)[0]
    rows.append(["Validated `panel` on diaplasma", against(panel, 10, " s", at_most=True)])
    every = ",".join(
        {**{m: m for m in SELECTING}, "rfe": "rfe:classifiers=plsda+randomforest+svm"}.values()
    )
    everything = command("compare", *study_words("sacurine"), "--methods", every, *TWO_THREADS)[0]
    rows.append(
        ["`compare` of all methods on sacurine", against(everything, 120, " s", at_most=True)]
    )
    for name in ("sacurine", "diaplasma"):
        select = partial(biosift.select, studies.study(name), "biosigner", **studies.options(name))
        for folds, title in ((0, "selection"), (10, "validated selection")):
            pairs = [
                [seconds(partial(select, folds=folds, repeats=1, threads=n), 1) for n in (1, 2)]
                for _ in range(3 if folds else 9)
            ]
            one, two = np.median(pairs, axis=0)
            rows.append(
                [f"Two threads over one, biosigner's {title} on {name}", against(one / two, 1.7)]
            )
    show("budgets", table(["What", "Measured"], rows))


def scaling() -> None:
    shapes = ((60, 5000), (60, 50_000), (20, 30), (20, 100_000), (2000, 300))
    repeats = (5, 5, 5, 1, 1)
    with tempfile.TemporaryDirectory() as folder:
        made = [biosift.read_study(example(folder, *shape)) for shape in shapes]
    rows = []
    for method in SELECTING:
        select = partial(
            biosift.select, method=method, response="class", log="log10", folds=0, threads=2
        )
        select(made[2])
        times = [seconds(partial(select, s), n) for s, n in zip(made, repeats, strict=True)]
        rows.append(
            [f"`{method}`", *map(duration, times), against(times[1] / times[0], 12, at_most=True)]
        )
    header = [f"{samples:,} x {features:,}" for samples, features in shapes]
    show("scaling", table(["Method", *header, "Second over first"], rows))


def reading() -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = example(folder, 1000, 50_000)
        read = partial(biosift.read_study, study)
        plain = partial(pd.read_csv, study / "dataMatrix.tsv", sep="\t", index_col=0)
        runs = [(seconds(plain, 1), seconds(read, 1), seconds(read, 1, 1)) for _ in range(7)]
    theirs, *ours = np.median(runs, axis=0)
    cells = [f"{duration(time)}: {against(time / theirs, 1.2, at_most=True)}" for time in ours]
    header = ["`pandas.read_csv`", "`read_study`", "`read_study`, one thread"]
    show("reading", table(header, [[duration(theirs), *cells]]))


def large() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        study = example(folder, 1000, 50_000)
        for method in ("biosigner", "panel", "anova"):
            words = ("select", method, study, "--response", "class", "--log", "log10")
            time, peak = command(*words, "--folds", 0, *TWO_THREADS)
            rows.append([f"`{method}`", duration(time), against(peak, 3, " GB", at_most=True)])
    show("large", table(["Method", "Time", "Peak memory"], rows))


def selections() -> None:
    rows = []
    cases = (
        ("biosigner", 1000, 2000, 3),
        ("biosigner", 5000, 500, 3),
        ("biosigner", 1000, 50_000, 3),
        ("ppea", 1000, 2000, 5),
    )
    with tempfile.TemporaryDirectory() as folder:
        for method, samples, features, target in cases:
            cells = released.selection_cells(
                example(folder, samples, features, seed=11), method, target
            )
            rows.append([f"`{method}`", f"{samples:,} x {features:,}", *cells])
    show("selections", table(["Method", "Study", "0.1.0", "Now", "Ratio"], rows))


def commands() -> None:
    rows = [
        [
            f"`{method}`",
            name,
            *released.command_cells(("select", method, *study_words(name), *TWO_THREADS), 3),
        ]
        for method in ("panel", "biosigner")
        for name in studies.PAPER
    ]
    show("commands", table(["Method", "Study", "0.1.0", "Now", "Ratio"], rows))


def doubt() -> None:
    """The slowest of several weak studies, against a clear one of the same size."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        cases = [(3, 1), *((0.9, seed) for seed in range(1, 6))]
        made = [example(folder, 60, 800, seed, effect=effect, markers=3) for effect, seed in cases]
        for method in ("panel", "biosigner"):
            words = (("select", method, own, "--response", "class", *TWO_THREADS) for own in made)
            clear, *weak = (command(*own)[0] for own in words)
            times = map(duration, (clear, np.median(weak), max(weak)))
            rows.append([f"`{method}`", *times, against(max(weak) / clear, 10, at_most=True)])
    show("doubt", table(["Method", "Clear", "Weak, median", "Weak, slowest", "Ratio"], rows))


def biobank() -> None:
    rows, times = [], []
    with tempfile.TemporaryDirectory() as folder:
        for samples in (10_000, 100_000):
            path = Path(folder, str(samples))
            cohort = write_biobank(path, samples)
            time, peak = command("select", "panel", path, "--response", "class", *TWO_THREADS)
            times.append(time)
            rows.append(
                [f"Panel, {samples:,} x 250", duration(time), against(peak, 2, " GB", at_most=True)]
            )
    theirs = peer("one-net", cohort)
    rows.append(
        ["`cv.glmnet`, 100,000 x 250", f"{duration(theirs)}: {against(theirs / times[1], 1)}", ""]
    )
    rows.append(["Ten times the samples", against(times[1] / times[0], 12, at_most=True), ""])
    show("biobank", table(["Run", "Time", "Peak memory"], rows))


def write_biobank(folder: Path, samples: int) -> Cohort:
    """Correlated concentrations with gaps, 30% cases and twenty markers. Returns their logs."""
    rng, ids = np.random.default_rng(3), [f"P{at:07}" for at in range(samples)]
    logs = 0.25 * rng.normal(size=(250, 12)) @ rng.normal(size=(12, samples)) + rng.normal(
        size=(250, samples)
    )
    case = rng.random(samples) < 0.3
    logs[:200:10] += np.linspace(0.1, 0.6, 20)[:, None] * case
    values = np.exp(0.4 * logs + 2 * rng.normal(size=(250, 1)))
    values[rng.random(values.shape) < 0.002] = np.nan
    people = {"class": np.where(case, "case", "control"), "age": rng.integers(40, 70, samples)}
    folder.mkdir()
    (folder / "dataMatrix.tsv").write_bytes(
        tsv(pd.DataFrame(values, [f"nmr{at}" for at in range(250)], ids))
    )
    (folder / "sampleMetadata.tsv").write_bytes(tsv(pd.DataFrame(people, ids)))
    return Cohort.independent(logs, case)


PARTS = {
    part.__name__: part
    for part in (
        machine,
        peers,
        budgets,
        interfaces.doors,
        interfaces.galaxy,
        interfaces.outcomes,
        scaling,
        reading,
        large,
        biosigner,
        selections,
        doubt,
        commands,
        biobank,
    )
}

if __name__ == "__main__":
    studies.require_data()
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
