"""Remakes the statistical tables in docs/: `python -m benchmarks.evaluation [PART...]`."""

import sys
from importlib import import_module

from benchmarks import studies
from biosift.core import progress
from biosift.core.parallel import using
from biosift.core.settings import Resources

PARTS = (
    "agreement",
    "calibration",
    "verdicts",
    "probabilities",
    "intensities",
    "panel",
    "outcomes",
    "matching",
    "rinaudo",
    "kirpich",
)

if __name__ == "__main__":
    studies.require_data()
    with using(Resources()), progress.shown(sys.stderr.isatty()):
        for part in sys.argv[1:] or PARTS:
            import_module(f"benchmarks.{part}").main()
