"""Fitted predictors as plain data. A file is checked before any kernel touches it."""

import zlib
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from biosift.core.arrays import Bools, Floats
from biosift.models.base import Predictor
from biosift.models.linear import Linear, Squash
from biosift.outcomes.base import Outcome
from biosift.study.tables import LARGEST_VALUE

_LONGEST_FORMULA = 30
_TELLING_FEATURES, _DISTINCT = 3, 0.9

Value = Annotated[float, Meta(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
Weight = Annotated[float, Meta(ge=-1e200, le=1e200)]
Index = Annotated[int, Meta(ge=0, lt=2**31)]
Slot = Annotated[int, Meta(ge=0, lt=2**16)]
Names = Annotated[list[str], Meta(min_length=1)]


class Bounds(Struct, frozen=True):
    low: Value
    high: Value
    log10: bool = False

    def __post_init__(self) -> None:
        if self.low > self.high or (self.log10 and self.low <= 0):
            raise ValueError("Expected ordered bounds, positive before a logarithm")


def _squash(bounds: list[Bounds] | None) -> Squash | None:
    columns = zip(*map(msgspec.structs.astuple, bounds or ()), strict=True)
    return Squash(*map(np.array, columns)) if bounds else None


class _Saved(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """`default` is false for a model that `predict` applies only when asked for by name.

    `trained_on` joins the training samples' fingerprints. `scale` names a score of two classes.
    If that is no probability, `calibration` is the intercept and slope from its raw form to
    log-odds.
    """

    name: str
    default: bool
    features: Names
    trained_on: str
    scale: str = ""
    calibration: tuple[Weight, Weight] | None = None

    @property
    def training_size(self) -> int:
        return len(self.trained_on.split())

    def was_trained_on(self, samples: Sequence[str], raw: Floats) -> Bools:
        """Under another id too, unless the values are so few and coarse as to agree by chance."""
        marks = fingerprints(samples, raw), self.trained_on.split()
        new, old = ([mark.partition(":")[2] for mark in own] for own in marks)
        agree = np.isin(new, old) & ~np.isin(*marks) & ~np.isnan(raw).all(axis=0)
        is_telling = len(raw) >= _TELLING_FEATURES or 2 * agree.sum() > min(len(new), len(old))
        return np.isin(*marks) | (agree & is_telling & (len(set(old)) >= _DISTINCT * len(old)))

    def knows_ids(self, samples: Sequence[str]) -> Bools:
        known = [mark.partition(":")[0] for mark in self.trained_on.split()]
        return np.isin([checksum(name.encode()) for name in samples], known)


class SavedLinear(_Saved, frozen=True, tag="linear"):
    cutoff: Value
    formula: str
    link: Literal["identity", "logistic"]
    intercept: Weight
    weights: list[Weight]
    bounds: list[Bounds] | None

    def __post_init__(self) -> None:
        if {len(self.weights), len(self.bounds or self.weights)} != {len(self.features)}:
            raise ValueError("Expected one weight and one pair of bounds per feature")
        if self.link == "logistic" and not 0 < self.cutoff < 1:
            raise ValueError("Expected a probability's cut-off to lie between 0 and 1")

    def predictor(self) -> Predictor:
        logistic, squash = self.link == "logistic", _squash(self.bounds)
        return Linear(np.array(self.weights), self.intercept, self.cutoff, logistic, squash)


class SavedMultinomial(_Saved, frozen=True, tag="multinomial"):
    """Each list has an entry for each class."""

    cutoffs: list[Annotated[float, Meta(gt=0, le=1)]]
    formulas: list[str]
    intercepts: list[Weight]
    weights: list[list[Weight]]
    bounds: list[Bounds] | None

    def __post_init__(self) -> None:
        if {*map(len, self.weights), len(self.bounds or self.features)} != {len(self.features)}:
            raise ValueError("Expected one weight and one pair of bounds per feature")
        if {len(self.cutoffs), len(self.intercepts)} != {len(self.weights)}:
            raise ValueError("Expected one cut-off and one intercept per class")

    def predictor(self) -> Predictor:
        numbers = np.array(self.weights), np.array(self.intercepts), np.array(self.cutoffs)
        return Linear(*numbers, logistic=True, squash=_squash(self.bounds))


class SavedTree(Struct, frozen=True):
    """Split k sends a sample high when features[feature[k]] exceeds threshold[k].

    low and high are slots: 0 votes control, 1 votes case, and 2 + j goes on to split j.
    """

    feature: Annotated[list[Index], Meta(min_length=1)]
    threshold: list[Value]
    low: list[Slot]
    high: list[Slot]

    def __post_init__(self) -> None:
        splits = len(self.feature)
        if {len(self.threshold), len(self.low), len(self.high)} != {splits}:
            raise ValueError("Expected four lists of one length")
        for side in (self.low, self.high):
            if not all(slot < 2 or k < slot - 2 < splits for k, slot in enumerate(side)):
                raise ValueError("Expected each split to lead to a leaf or a later split")


class SavedForest(_Saved, frozen=True, tag="forest"):
    cutoff: Value
    trees: Annotated[list[SavedTree], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if max(max(tree.feature) for tree in self.trees) >= len(self.features):
            raise ValueError("Expected the trees to use the model's features only")

    def predictor(self) -> Predictor:
        from biosift.models.forest import Forest

        def joined(field: str, dtype: type) -> np.ndarray[Any, Any]:
            return np.array([v for tree in self.trees for v in getattr(tree, field)], dtype=dtype)

        return Forest(
            np.cumsum([0, *(len(tree.feature) for tree in self.trees)]),
            joined("feature", np.uint32),
            joined("threshold", float),
            np.column_stack([joined("low", np.uint16), joined("high", np.uint16)]).ravel(),
            self.cutoff,
        )


SavedModel = SavedLinear | SavedMultinomial | SavedForest


def checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def fingerprints(samples: Sequence[str], values: Floats) -> list[str]:
    """Checksums of each sample's id and of its raw values, to recognise it if it comes back."""
    columns = np.nan_to_num(values.T + 0.0, nan=-np.inf).astype("<f8", order="C")
    return [
        f"{checksum(name.encode())}:{checksum(column.tobytes())}"
        for name, column in zip(samples, columns, strict=True)
    ]


def save_predictor(
    predictor: Predictor, names: list[str], log: str, outcome: Outcome, common: dict[str, Any]
) -> SavedModel:
    common = {**common, "features": names}
    cutoff: Any = np.asarray(predictor.cutoff).tolist()
    if isinstance(predictor, Linear):
        bounds, weights = None, predictor.weights.tolist()
        intercept: Any = np.asarray(predictor.intercept).tolist()
        if squash := predictor.squash:
            bounds = list(map(Bounds, *(side.tolist() for side in vars(squash).values())))
        is_plain = outcome.is_categorical and not predictor.logistic
        formula = partial(_formula, "score" if is_plain else outcome.phrases.score, names, log)
        if outcome.score_shape:
            each = zip(outcome.names, map(formula, intercept, weights), strict=True)
            formulas = [f"{name}: {own}" for name, own in each]
            return SavedMultinomial(cutoff, formulas, intercept, weights, bounds, **common)
        link: Any = "logistic" if predictor.logistic else "identity"
        return SavedLinear(
            cutoff, formula(intercept, weights), link, intercept, weights, bounds, **common
        )
    from biosift.models.forest import Forest

    assert isinstance(predictor, Forest)
    columns = (predictor.features, predictor.thresholds, *predictor.children.reshape(-1, 2).T)
    lists, starts = [column.tolist() for column in columns], predictor.starts.tolist()
    trees = [SavedTree(*(column[a:b] for column in lists)) for a, b in pairwise(starts)]
    return SavedForest(cutoff, trees, **common)


def _formula(
    score: str, names: Sequence[str], log: str, intercept: float, weights: list[float]
) -> str:
    """For people. The numbers beside it are the exact ones."""
    terms = [f"{intercept:.4g}"]
    for weight, name in zip(weights, names[:_LONGEST_FORMULA], strict=False):
        value = f"[{name}]" if log == "none" else f"{log}([{name}])"
        terms.append(f"{'-' if weight < 0 else '+'} {abs(weight):.4g} * {value}")
    if len(names) > _LONGEST_FORMULA:
        terms.append(f"+ ... ({len(names) - _LONGEST_FORMULA} more terms)")
    return f"{score} = {' '.join(terms)}"
