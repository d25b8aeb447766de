"""Stopwatches for Python calls, biosift commands and R peers. All give wall-clock seconds."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from biosift.core.parallel import using
from biosift.core.settings import Resources
from biosift.study.cohort import Cohort

# A child starts with its parent's peak memory, so a small process goes in between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work: Callable[[], object], repeats: int = 3, threads: int = 2) -> float:
    """The median. A first call that has to load kernels is the slowest, and so drops out."""
    times = []
    with using(Resources(threads=threads)):
        for _ in range(repeats):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def command(
    *words: object, repeats: int = 1, cold: bool = False, source: Path | None = None
) -> tuple[float, float]:
    """The median seconds and the peak gigabytes of `biosift WORDS`, in a process of its own.

    `source` is the checkout of another version.
    """
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as out, tempfile.TemporaryDirectory() as empty:
            line = [sys.executable, "-m", "biosift", *map(str, words), "--out", out]
            caches = dict.fromkeys(("NUMBA_CACHE_DIR", "MPLCONFIGDIR") if cold else (), empty)
            printed = subprocess.check_output(
                [sys.executable, "-c", _LAUNCHER, *line], env=os.environ | caches, cwd=source
            )
        runs.append([float(number) for number in printed.split()])
    times, kilobytes = zip(*runs, strict=True)
    return statistics.median(times), max(kilobytes) * 1024 / 1e9


def peer(name: str, cohort: Cohort, threads: int = 1) -> float:
    """NaN when R or that package is not installed."""
    if not shutil.which("Rscript"):
        return np.nan
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "x.tsv"), cohort.values, "%.10g", "\t")
        outcome = cohort.outcome
        columns = [outcome.codes] if outcome.is_categorical else [*outcome.cells.values()]
        np.savetxt(Path(folder, "y.txt"), np.transpose(columns), "%.10g")
        line = ["Rscript", Path(__file__).with_name("peers.R"), name, folder, str(threads)]
        printed = subprocess.check_output(line, text=True)
    return float(printed.split()[-1].replace("NA", "nan"))


def duration(value: float) -> str:
    if value != value:
        return "not installed"
    unit, factor = next(
        pair for pair in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if value * pair[1] >= 1
    )
    return f"{float(f'{value * factor:.3g}'):g} {unit}"


def against(value: float, target: float, unit: str = "x", at_most: bool = False) -> str:
    """A figure, marked if it misses its target."""
    if value != value:
        return "NA"
    text = f"{float(f'{value:.3g}'):,g}{unit}"
    met = value <= target if at_most else value >= target
    return text if met else f"**{text}, misses {target:g}{unit}**"
