"""Times against the released version, whose checkout is in $BIOSIFT_RELEASED."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.studies import ROOT
from benchmarks.timing import against, command, duration

# The first call loads or compiles the kernels.
_SELECTION = """
import sys, time, biosift
folder, method = sys.argv[1:]
options = dict(response="class", log="log10", folds=0, threads=2)
biosift.select(biosift.example(samples=40, features=60).study, method, **options)
study, start = biosift.read_study(folder), time.perf_counter()
biosift.select(study, method, **options)
print(time.perf_counter() - start)
"""


def _versions() -> tuple[Path, Path]:
    if "BIOSIFT_RELEASED" not in os.environ:
        raise SystemExit("Set BIOSIFT_RELEASED to a checkout of commit 9d16dca.")
    return Path(os.environ["BIOSIFT_RELEASED"]), ROOT


def _cells(old: float, new: float, target: float) -> list[str]:
    return [duration(old), duration(new), against(old / new, target)]


def selection_cells(study: Path, method: str, target: float) -> list[str]:
    line = [sys.executable, "-c", _SELECTION, study, method]
    old, new = (float(subprocess.check_output(line, cwd=source)) for source in _versions())
    return _cells(old, new, target)


def command_cells(words: Sequence[object], repeats: int) -> list[str]:
    """The versions take turns, so that the machine's drift meets both."""
    runs = [[command(*words, source=own)[0] for own in _versions()] for _ in range(repeats)]
    old, new = np.median(runs, axis=0)
    return _cells(old, new, 1)
