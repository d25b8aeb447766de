"""Which feature of a new cohort is each feature of a model: by mapping, id, name or ion."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Floats
from biosift.core.errors import InputError, listing
from biosift.evaluation.new_samples import Predicting
from biosift.pipeline.saved_features import Feature, Landmark
from biosift.stats.ion_matching import Ions, match_ions
from biosift.stats.ranks import medians
from biosift.study.annotations import annotate, rows_by_name
from biosift.study.files.matching import ABSENT, match_ids
from biosift.study.scale import Scale
from biosift.study.tables import Study

BY_ION = "mz_rt"
_OTHER_MASS = 0.05  # In daltons. Programs number their features alike in every run.


class Match(NamedTuple):
    """ppm, delay: the distances that the mass offset and the gradient's warp leave."""

    row: int
    how: str
    ppm: float = np.nan
    delay: float = np.nan
    probability: float = np.nan


def find_counterparts(
    study: Study,
    wanted: Sequence[Feature | Landmark],
    scale: Scale,
    mapping: Mapping[str, str],
    settings: Predicting,
) -> dict[str, Match]:
    """By the wanted features' ids. A row serves only one, by the first way that finds it."""
    offered, found = annotate(study, np.arange(len(study.values))), dict[str, Match]()
    taken = set[int]()

    def accept(at: int, match: Match) -> None:
        old, new = wanted[at].mz, offered[match.row].mz
        is_other = bool(
            old and new and abs(old - new) > max(_OTHER_MASS, old * settings.ppm * 1e-6)
        )
        is_open = wanted[at].id not in mapping and not is_other and match.row not in taken
        if wanted[at].id not in found and (is_open or match.how == "mapping"):
            found[wanted[at].id] = match
            taken.add(match.row)

    if shared := [new for new, times in Counter(mapping.values()).items() if times > 1]:
        raise InputError(
            f"The mapping table gives {listing(shared)} to several features of the model.",
            "Map each to a feature of its own.",
        )
    for how, ids in (
        ("mapping", [mapping.get(own.id, "") for own in wanted]),
        ("id", [own.id for own in wanted]),
    ):
        for at, row in enumerate(match_ids(ids, study.feature_ids)):
            if row != ABSENT:
                accept(at, Match(row, how))
    if len(found) == len(wanted):
        return found
    names = [(name, own.name) for name, own in zip(study.feature_ids, offered, strict=True)]
    for at, row in rows_by_name([(own.id, own.name) for own in wanted], names).items():
        accept(at, Match(row, "name"))
    if len(found) == len(wanted) or not any(own.mz for own in offered):
        return found
    usual = [own.spread[2] if isinstance(own, Feature) else own.level for own in wanted]
    old = _ions([(own.mz, own.rt) for own in wanted], np.array(usual), scale)
    new = _ions(
        [(own.mz, own.rt) for own in offered], medians(scale.with_gaps(study.values)), scale
    )
    for at, row, probability, ppm, delay in zip(*match_ions(old, new, settings.ppm), strict=True):
        if abs(delay) <= (settings.rt_tolerance or np.inf):
            accept(at, Match(int(row), BY_ION, ppm, delay, probability))
    return found


def _ions(places: Sequence[tuple[float | None, float | None]], usual: Floats, scale: Scale) -> Ions:
    mz, rt = np.array(places, dtype=float).T
    logs = (
        np.log(np.where(usual > 0, usual, np.nan))
        if scale.is_raw
        else usual * np.log(scale.base or np.nan)
    )
    return Ions(mz, rt, logs)
