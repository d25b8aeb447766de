"""The public studies, which are read from ../shared/data or from $BIOSIFT_STUDIES."""

import os
from functools import cache
from pathlib import Path

from biosift.cohort import Cohort
from biosift.design import Design, make_design
from biosift.settings import Contrast
from biosift.tables.reading import read_study

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("BIOSIFT_STUDIES", ROOT.parent / "shared" / "data"))
TWO_CLASS = {
    "sacurine": Contrast(response="gender"),
    "spikedApples": Contrast(response="group"),
    "diaplasma": Contrast(response="type"),
    "leukemia": Contrast(response="ALL.AML"),
    "cachexia": Contrast(response="Muscle loss"),
    "breastTumors": Contrast(response="treatment", subject="subject"),
}
PAPER = list(TWO_CLASS)[:4]  # Rinaudo et al. 2016


def require_data() -> None:
    if not DATA.is_dir():
        raise SystemExit(f"The public studies are not in {DATA}. See docs/benchmarks.md.")


@cache
def design(name: str) -> Design:
    return make_design(read_study(DATA / name), TWO_CLASS[name])


def cohort(name: str) -> Cohort:
    return design(name).cohort
