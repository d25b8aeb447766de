"""The public studies, which are read from ../shared/data or from $BIOSIFT_STUDIES."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from biosift.core.settings import Contrast
from biosift.study.cohort import Cohort
from biosift.study.design import make_design
from biosift.study.files.reading import read_study
from biosift.study.tables import Study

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
def study(name: str) -> Study:
    return read_study(DATA / name)


def options(name: str) -> dict[str, Any]:
    return TWO_CLASS[name].as_dict()


def cohort(name: str) -> Cohort:
    return make_design(study(name), TWO_CLASS[name]).cohort
