"""What model.json keeps about features, so that they can be found and judged in another run."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from biosift.core.arrays import Floats, Ints
from biosift.pipeline.recipe import Fitted
from biosift.pipeline.saved_models import Value
from biosift.stats.components import principal_axes
from biosift.stats.decorrelation import unit
from biosift.stats.ion_matching import mass_neighbours
from biosift.stats.ranks import medians, quantiles
from biosift.study.annotations import MZ, RT, annotate
from biosift.study.scale import Scale
from biosift.study.tables import Study
from biosift.study.units import averaged

SPREAD = (0.0, 0.1, 0.5, 0.9, 1.0)
_LANDMARKS, _FACTORS, _ISOMER_PPM = 500, 10, 10

Correlation = Annotated[float, Meta(ge=-1, le=1)]


class Named(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    name: str | None = None
    mz: Value | None = None
    rt: Value | None = None


class Feature(Named, frozen=True, kw_only=True):
    """fill and floor are `Preparation`'s. spread holds the training samples' SPREAD quantiles.

    loadings: its correlations with the outcome's contrasts, and then with a few factors, from which
    those between features follow. substitutes: their ids and correlations, the closest first.
    """

    fill: Value
    floor: Value
    spread: tuple[Value, Value, Value, Value, Value]
    label: str | None = None
    effect: Value | None = None
    loadings: tuple[Correlation, ...] = ()
    substitutes: tuple[tuple[str, Correlation], ...] = ()


class Landmark(Named, frozen=True, kw_only=True):
    """A feature of the reference profile, with its median in training."""

    level: Value


class Levels(Struct, frozen=True):
    """Of the training samples on the landmarks, in logarithms: the standard deviation of their
    overall levels, and the usual distance of a landmark from that level.
    """

    sd: Value
    scatter: Value


def describe_features(
    study: Study, fitted: Fitted, positions: Ints, substitutes: Mapping[int, Ints]
) -> list[Feature]:
    """For these sorted positions among the usable features, which include the substitutes."""
    prepared, raw = fitted.prepared, fitted.raw.values
    preparation, rows, cohort = (
        prepared.preparation,
        prepared.usable[positions],
        prepared.cohort.features(positions),
    )
    spreads = quantiles(preparation.normalised(raw[rows], preparation.levels(raw)), SPREAD)
    units = averaged(cohort, cohort.measured_values)
    effects = units.outcome.effects(units.values)[0].tolist()
    standard = unit(cohort.values - cohort.values.mean(axis=1, keepdims=True))
    loadings, features = _loadings(standard, cohort.outcome.contrasts).round(3).tolist(), []
    for at, (row, known) in enumerate(zip(rows, annotate(study, rows), strict=True)):
        near = np.searchsorted(positions, substitutes.get(positions[at], []))
        ids = [study.feature_ids[other] for other in rows[near]]
        features.append(
            Feature(
                id=study.feature_ids[row],
                **known._asdict(),
                label=study.labels[row] if study.labels else None,
                fill=float(preparation.fills[row]),
                floor=float(preparation.floors[row]),
                spread=tuple(spreads[at].tolist()),
                effect=round(effects[at], 3) if np.isfinite(effects[at]) else None,
                loadings=tuple(loadings[at]),
                substitutes=tuple(
                    zip(ids, (standard[near] @ standard[at]).round(3).tolist(), strict=True)
                ),
            )
        )
    return features


def _loadings(standard: Floats, contrasts: Floats) -> Floats:
    targets = np.linalg.qr((contrasts - contrasts.mean(axis=1, keepdims=True)).T)[0].T
    along = standard @ targets.T
    axes, scores = principal_axes(standard - along @ targets)
    return np.hstack([along, (axes.T * np.linalg.norm(scores, axis=1))[:, :_FACTORS]])


def choose_landmarks(
    study: Study, fitted: Fitted, positions: Ints
) -> tuple[list[Landmark], Levels | None]:
    """All that a normalisation uses. Else intense ions along the gradient, which another run will
    have too, and the isomers with which the features at these positions could be mistaken.
    """
    preparation, usable, raw = (
        fitted.prepared.preparation,
        fitted.prepared.usable,
        fitted.raw.values,
    )
    known, reference = fitted.raw.annotations, preparation.scale.reference(raw)
    rows = np.setdiff1d(usable[~np.isnan(reference[usable])], own := usable[positions])
    parts = np.array_split(rows[np.argsort(known[RT][rows], kind="stable")], _LANDMARKS)
    rows = np.sort([part[reference[part].argmax()] for part in parts if len(part)]).astype(np.int64)
    levels = measure_levels(preparation.scale, raw[rows], reference[rows]) if len(rows) else None
    mz = known[MZ].astype(float)
    isomers = mass_neighbours(
        np.nan_to_num(mz[own], nan=-1), np.nan_to_num(mz, nan=np.inf), _ISOMER_PPM
    )[1]
    rows = np.union1d(rows, np.setdiff1d(isomers[:_LANDMARKS], own))
    rows = rows if preparation.normalise == "none" else np.arange(len(raw))
    rows = rows[~np.isnan(reference[rows])]
    landmarks = [
        Landmark(id=study.feature_ids[row], **named._asdict(), level=float(reference[row]))
        for row, named in zip(rows.tolist(), annotate(study, rows), strict=True)
    ]
    return landmarks, levels and Levels(float(np.nanstd(levels[0])), levels[1])


def measure_levels(scale: Scale, values: Floats, reference: Floats) -> tuple[Floats, float]:
    """Each sample's overall level, and the landmarks' usual distance from it, as logarithms."""
    values = scale.with_gaps(values).T
    with np.errstate(invalid="ignore", divide="ignore"):
        gaps = np.log(values / reference) if scale.is_raw else values - reference
    levels = medians(gaps := np.where(np.isfinite(gaps), gaps, np.nan))
    return levels, float(np.nan_to_num(medians(medians(np.abs(gaps - levels[:, None]))[None])[0]))
