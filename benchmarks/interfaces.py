"""Each job through Python, the command line and Galaxy. `benchmarks.speed` runs these parts."""

import json
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import biosift
from benchmarks import studies
from benchmarks.pages import publish, table
from benchmarks.timing import against, command, duration, seconds
from biosift.selectors import METHODS

show = partial(publish, "benchmarks.md")
TWO_THREADS = ("--threads", 2)
SELECTING = [name for name in METHODS if name != "fixed"]
SIZES = ((60, 800), (600, 8000))
# The example's options, and the columns to explain.
OUTCOMES: dict[str, tuple[dict[str, Any], dict[str, str]]] = {
    "two classes": ({}, {"response": "class"}),
    "three classes": ({"classes": 3}, {"response": "class"}),
    "a number": ({"outcome": "continuous"}, {"response": "severity"}),
    "survival": ({"outcome": "survival"}, {"response": "time", "event": "event"}),
}


def example(folder: str, samples: int, features: int, seed: int = 7, **options: Any) -> Path:
    """Raw intensities with missing values, and ten markers that n samples can just show."""
    path = Path(tempfile.mkdtemp(dir=folder))
    options = {"markers": 10, "effect": min(16 / samples**0.5, 4)} | options
    biosift.example(seed=seed, samples=samples, features=features, **options).write(path)
    return path


def _with_model(study: Path, trained_on: Path) -> Path:
    model = biosift.select(trained_on, response="class").model
    (study / "model.json").write_bytes(model.to_json())
    return study


def _words(job: str, given: Mapping[str, Any]) -> list[Any]:
    words = [job]
    for name, value in given.items():
        words += [value] if name in ("method", "study") else [f"--{name}", value]
    return words


def _in_python(job: str, given: Mapping[str, Any], threads: int) -> float:
    function = getattr(biosift, "import_study" if job == "import" else job)
    return seconds(partial(function, **given, threads=threads))


def _in_galaxy(folders: Iterable[Path], tools: Iterable[str], more: str) -> pd.DataFrame:
    """A row for each job, on a real Galaxy whose tool folder is read-only."""
    settings = [f"STUDY={' '.join(map(str, folders))}", f"TIMING=--tool {' '.join(tools)} {more}"]
    printed = subprocess.check_output(["make", "-s", "galaxy-time", *settings], cwd=studies.ROOT)
    return pd.DataFrame(json.loads(line) for line in printed.splitlines() if line.startswith(b"{"))


def doors() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        study = example(folder, *SIZES[0])
        labelled = {"study": _with_model(study, study), "response": "class"}
        jobs = {
            **{f"select {m}": {"method": m, **labelled} for m in SELECTING},
            "compare": labelled,
            "simulate": {"replicates": 20},
        }
        for title, given in jobs.items():
            words = _words(job := title.split()[0], given)
            cold = command(*words, *TWO_THREADS, repeats=3, cold=True)[0]
            command_line = [command(*words, "--threads", n, repeats=3)[0] for n in (1, 2)]
            python = [_in_python(job, given, threads) for threads in (1, 2)]
            extra = against(max(cold - command_line[1], 0), 3, " s", at_most=True)
            rows.append([f"`{title}`", *map(duration, python + command_line), extra])
    header = ["Job", "Python, 1 thread", "Python, 2", "Command, 1 thread", "Command, 2"]
    show("doors", table([*header, "Extra when cold"], rows))


def galaxy() -> None:
    names = [
        n if (studies.ROOT / f"tools/biosift_{n}.xml").exists() else f"select:{n}"
        for n in SELECTING
    ]
    tools = [f"biosift_{name}" for name in (*names, "compare", "simulate")]
    with tempfile.TemporaryDirectory() as folder:
        jobs = _in_galaxy([example(folder, *SIZES[0])], tools, "--set replicates=20")
    collecting = jobs.groupby("tool")["to_green_seconds"].median()
    rows = []
    for tool, own in jobs.set_index(["slots", "caches"]).groupby("tool", sort=False):
        warm, cold = (own["job_seconds"].xs(state, level="caches") for state in ("warm", "cold"))
        extra = against((cold - warm).mean(), 3, " s", at_most=True)
        ratio = against(collecting[tool] / collecting["biosift_panel"], 1.5, at_most=True)
        rows.append(
            [f"`{tool}`", *map(duration, warm), extra, f"{duration(collecting[tool])}: {ratio}"]
        )
    header = ["Tool", "Job, 1 slot", "Job, 2", "Extra when cold", "From its end to green"]
    show("galaxy", table(header, rows))


def outcomes() -> None:
    """Panel on each outcome, `import`, and `predict` on another run, small and large."""
    jobs: list[tuple[str, str, dict[str, Any]]] = []
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            for name, (options, columns) in OUTCOMES.items():
                study = example(folder, *size, **options)
                fields = {f"columns|{field}": column for field, column in columns.items()}
                (study / "fields.json").write_text(json.dumps(fields))
                given = {"method": "panel", "study": study, **columns}
                jobs.append((f"`select panel`, {name}", "select", given))
            run = example(folder, *size, cohort=2, new_run=True)
            model = _with_model(run, example(folder, *size)) / "model.json"
            given = {"study": run, "model": model, "response": "class"}
            jobs += [
                ("`predict`, another run", "predict", given),
                ("`import`", "import", {"study": run}),
            ]
        green = {}
        for wanted, tools in (("select", ["panel"]), ("predict", ["predict", "import"])):
            folders = [given["study"] for _, job, given in jobs if job == wanted]
            ran = _in_galaxy(folders, [f"biosift_{t}" for t in tools], "--slots 2 --caches warm")
            green |= {(own.study, own.tool): own.wall_seconds for own in ran.itertuples()}
        rows: dict[str, list[str]] = {}
        for title, job, given in jobs:
            times = (
                _in_python(job, given, 2),
                command(*_words(job, given), *TWO_THREADS)[0],
                green[str(given["study"]), f"biosift_{given.get('method', job)}"],
            )
            rows.setdefault(title, [title]).extend(map(duration, times))
    header = [
        f"{door}, {size}" for size in ("small", "large") for door in ("Python", "Command", "Galaxy")
    ]
    show("outcomes", table(["Job", *header], list(rows.values())))
