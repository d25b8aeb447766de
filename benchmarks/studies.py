"""The public studies, which are read from ../shared/data or from $BIOSIFT_STUDIES."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from biosift.core.settings import AS_IS, Contrast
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
ALL_TWO_CLASS = TWO_CLASS | {
    "ST000284": Contrast(response="class", case="CRC", control="Healthy"),
    "ST000291": Contrast(
        response="Treatment", case="Cranberry", control="Baseline", subject="subject"
    ),
    **dict.fromkeys(
        ("lungSerum", "lungSerum_2", "qmdiabPlasma", "qmdiabSaliva", "sacurineRaw"),
        Contrast(response="class"),
    ),
}
PAPER = list(TWO_CLASS)[:4]  # Rinaudo et al. 2016


def require_data() -> None:
    if not DATA.is_dir():
        raise SystemExit(f"The public studies are not in {DATA}. See docs/benchmarks.md.")


@cache
def study(name: str) -> Study:
    return read_study(DATA / name)


def options(name: str) -> dict[str, Any]:
    return ALL_TWO_CLASS[name].as_dict()


def cohort(name: str) -> Cohort:
    return make_design(study(name), ALL_TWO_CLASS[name], AS_IS).cohort


def as_published(name: str) -> dict[str, Any]:
    """The values reach the method as they are in the file, as in R."""
    return options(name) | AS_IS.as_dict()
