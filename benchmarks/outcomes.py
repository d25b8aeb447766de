"""More classes, continuous outcomes and survival: on noise, on known truth, and against R."""

import subprocess
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import biosift
from benchmarks import designs, studies, timing
from benchmarks.calibration import validated
from benchmarks.pages import publish, table
from biosift.core.parallel import spread
from biosift.core.settings import Contrast, Preprocessing
from biosift.core.streams import Stream
from biosift.outcomes.base import Scores
from biosift.outcomes.kinds import simulated_outcome
from biosift.pipeline.preparation import prepare
from biosift.pipeline.recipe import Recipe
from biosift.selectors.lists import parse_method
from biosift.study.cohort import Cohort
from biosift.study.design import make_design

KINDS = {"Three classes": "classes", "Continuous": "continuous", "Survival": "survival"}
METHODS = ("panel", "lasso")
NULL_RUNS, SIGNAL_RUNS, FRESH = 200, 50, 3000
REPEATS = {"Independent": (1, False), "Three replicates": (3, False), "Three visits": (3, True)}
SIGNALS = ((45, 2.5), (90, 1.3), (180, 0.8))  # Subjects, and the effect of three markers.


def null_verdict(kind: str, times: int, varies: bool, method: str, seed: int) -> str:
    """A subject's samples share 60% of their variance. Visits also differ in the outcome."""
    rng = (Stream(seed) / "outcomes").generator()
    subject = np.repeat(np.arange(count := rng.integers(30, 60)), times)
    z = designs.noise(rng, len(subject), rng.integers(50, 200))
    z = (
        (np.sqrt(0.4) * z + np.sqrt(0.6) * designs.noise(rng, count, len(z))[:, subject])
        if times > 1
        else z
    )
    outcome = simulated_outcome(kind, 3, count, rng)[0]
    order = np.argsort(outcome.codes, kind="stable")  # A visit takes a nearby subject's outcome.
    drift = rng.integers(-count // 5, count // 5 + 1, len(subject)) * varies
    cells = outcome.take(order[(subject + drift).clip(0, count - 1)]).cells
    columns = {f"y_{name}": own for name, own in cells.items()} | {"subject": subject}
    study = designs.study_of(rng, z, subject < 0, **columns)
    options = dict(zip(("response", "event"), list(columns)[:-1], strict=False))
    return biosift.select(study, method, **options, threads=1).performance["verdict"].iloc[0]


def noise() -> None:
    rows = []
    for (name, kind), (design, shape) in product(KINDS.items(), REPEATS.items()):
        rows.append([name, design])
        for method in ("panel", "anova:adjustment=none"):
            run = partial(null_verdict, kind, *shape, parse_method(method))
            verdicts = spread(run, range(NULL_RUNS), name, processes=True)
            rows[-1].append(f"{np.mean(np.equal(verdicts, 'validated')):.1%}")
    publish(
        "outcomes.md",
        "noise",
        table(["Outcome", "Samples", "`panel`", "`anova`, uncorrected"], rows),
    )


def drawn(kind: str, size: int, effect: float, rng: np.random.Generator) -> Cohort:
    outcome, patterns = simulated_outcome(kind, 3, size, rng)
    values = designs.noise(rng, size, 100)
    values[:3] += effect * patterns
    return Cohort.independent(values, outcome)


def signal_run(task: tuple[str, tuple[int, float], int]) -> list[dict[str, object]]:
    """The truth is what the procedure reaches on fresh samples, trained on as many as a fold is."""
    kind, (size, effect), seed = task
    stream, rows = Stream(seed) / kind / size, []
    rng = stream.generator()
    cohort, fresh = drawn(kind, size, effect, rng), drawn(kind, FRESH, effect, rng)
    for method in METHODS:
        recipe, outcome = Recipe(Preprocessing(), parse_method(method)), fresh.outcome
        (held,) = validated(recipe, cohort, stream, "1").values()
        truths = []
        for fitted in (
            recipe.fit(drawn(kind, round(0.9 * size), effect, rng), stream) for _ in range(3)
        ):
            (signature,) = fitted.selection.signatures.values()
            blank = np.full((*outcome.score_shape, FRESH), np.nan)
            alone = np.arange(FRESH)
            scores = Scores(outcome.codes, blank, blank, blank, alone, alone)
            if model := signature.predictor:
                raw = model.raw_score(fitted.inputs(signature, fresh.values))
                scores = replace(scores, raw=raw, shown=model.link(raw), cutoff=model.cutoff)
            truths.append(outcome.measure(scores, refitted=False))
        for metric, estimate in held.figures.items():
            about = {"kind": kind, "metric": metric.label, "size": size, "method": method}
            truth = np.mean([own[metric].value for own in truths])
            rows.append(about | {"truth": truth} | estimate.columns("value"))
    return rows


def coverage() -> None:
    tasks = list(product(KINDS.values(), SIGNALS, range(SIGNAL_RUNS)))
    runs = pd.DataFrame(
        [row for run in spread(signal_run, tasks, "Coverage", processes=True) for row in run]
    )
    truth = runs.groupby(["kind", "metric", "size", "method"])["truth"].transform("mean")
    covered = truth.between(runs["value_low"], runs["value_high"])
    shares = covered.groupby([runs["kind"], runs["metric"], runs["method"]], sort=False).mean()
    rows = [
        [name, metric, *(f"{shares[kind, metric, method]:.1%}" for method in METHODS)]
        for name, kind in KINDS.items()
        for metric in runs.loc[runs["kind"] == kind, "metric"].unique()
    ]
    publish(
        "outcomes.md", "coverage", table(["Outcome", "Figure", *(f"`{m}`" for m in METHODS)], rows)
    )


def references() -> pd.DataFrame:
    rows = pd.read_csv(studies.DATA.parent / "reference/glmnet_outcomes.tsv", sep="\t")
    return rows.assign(event=np.where(rows["family"] == "cox", "event", "")).sort_values(
        "family", kind="stable"
    )


def public() -> None:
    def accuracy(row, method: str) -> float:
        options = {"response": row.response, "event": row.event, "repeats": 1}
        results = (
            biosift.select(studies.study(row.study), method, **options, seed=s)
            for s in range(1, 11)
        )
        models = [own.analysis.performances[method.replace("-", "_")] for own in results]
        if row.event:  # The reference is the mean of the folds' own C-index.
            return np.mean([own.outcome.by_fold(own.scores, own.outcome.primary) for own in models])
        return np.mean([own.accuracy.value for own in models])

    rows = [
        [
            f"{row.study}, {row.response}",
            row.family,
            row.heldout,
            *(accuracy(row, m) for m in ("elastic-net", "panel")),
        ]
        for row in references().itertuples()
    ]
    frame = pd.DataFrame(rows, columns=["Study", "Family", "glmnet", "`elastic-net`", "`panel`"])
    means = frame.groupby("Family").mean(numeric_only=True).reset_index().assign(Study="Mean")
    rows = [
        [a, b, *(f"{n:.3f}" for n in numbers)]
        for a, b, *numbers in pd.concat([frame, means]).to_numpy()
    ]
    publish("outcomes.md", "public", table(list(frame), rows))


def speed() -> None:
    rows, net = [], parse_method("elastic-net")
    for row in references().itertuples():
        contrast = Contrast(response=row.response, event=row.event)
        cohort = prepare(
            make_design(studies.study(row.study), contrast).cohort, Preprocessing()
        ).cohort
        ours = timing.seconds(partial(net.select, cohort, Stream(1)), threads=1)
        theirs, target = timing.peer("elastic-net", cohort), 2 if row.family == "gaussian" else 4
        times = map(timing.duration, (theirs, ours))
        rows.append([f"{row.study}, {row.response}", *times, timing.against(theirs / ours, target)])
    publish("outcomes.md", "speed", table(["Study", "`cv.glmnet`", "Ours", "Ratio"], rows))


def muvr() -> None:
    run = partial(biosift.select, studies.study("freelive"), response="rye", threads=1)
    line = [
        "Rscript",
        Path(__file__).with_name("muvr.R"),
        studies.DATA / "freelive",
        "rye",
        "subject",
    ]
    theirs, accuracy = map(float, subprocess.check_output(line).split()[-2:])
    ours = timing.seconds(lambda: run().finding, threads=1)
    own = np.mean([run(seed=seed).performance["heldout_r2"].item() for seed in range(5)])
    rows = [
        ["MUVR2", timing.duration(theirs), accuracy],
        ["Panel", f"{timing.duration(ours)}: {timing.against(theirs / ours, 20)}", own],
    ]
    publish("outcomes.md", "muvr", table(["", "A validated run", "Held-out R²"], rows))


def main() -> None:
    for part in (noise, coverage, public, speed, muvr):
        part()
