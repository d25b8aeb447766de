"""model.json: fitted models as plain data. A file is checked before any kernel touches it."""

import zlib
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from biosift import __version__
from biosift.core.arrays import Bools, Floats
from biosift.core.errors import InputError, quote
from biosift.core.naming import output
from biosift.core.settings import Preprocessing
from biosift.models.base import Predictor
from biosift.models.linear import Linear, Squash
from biosift.outcomes.classes import Classes
from biosift.pipeline.preparation import Preparation
from biosift.pipeline.recipe import Fitted
from biosift.selectors.base import NO_FEATURES, Signature
from biosift.stats.ranks import quantiles
from biosift.study.design import Design
from biosift.study.tables import LARGEST_VALUE

FORMAT_VERSION = 1
SPREAD = (0.0, 0.1, 0.5, 0.9, 1.0)
_MOST_BYTES = 1 << 30
_LONGEST_FORMULA = 30

Value = Annotated[float, Meta(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
Weight = Annotated[float, Meta(ge=-1e200, le=1e200)]
Index = Annotated[int, Meta(ge=0, lt=2**31)]
Slot = Annotated[int, Meta(ge=0, lt=2**16)]
Names = Annotated[list[str], Meta(min_length=1)]


class Feature(Struct, frozen=True):
    """fill replaces a missing value. spread holds the training samples' SPREAD quantiles."""

    id: str
    fill: Value
    spread: tuple[Value, Value, Value, Value, Value]


class Bounds(Struct, frozen=True):
    low: Value
    high: Value
    log10: bool


class _Saved(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """`default` is false for a model that `predict` applies only when asked for by name.

    `trained_on` joins the training samples' fingerprints.
    """

    name: str
    default: bool
    features: Names
    cutoff: Value
    trained_on: str

    @property
    def training_size(self) -> int:
        return len(self.trained_on.split())

    def was_trained_on(self, samples: Sequence[str], raw: Floats) -> Bools:
        return np.isin(_fingerprints(samples, raw), self.trained_on.split())

    def knows_ids(self, samples: Sequence[str]) -> Bools:
        known = [mark.partition(":")[0] for mark in self.trained_on.split()]
        return np.isin([_checksum(name.encode()) for name in samples], known)


class SavedLinear(_Saved, frozen=True, tag="linear"):
    formula: str
    link: Literal["identity", "logistic"]
    intercept: Weight
    weights: list[Weight]
    bounds: list[Bounds] | None

    def __post_init__(self) -> None:
        if {len(self.weights), len(self.bounds or self.weights)} != {len(self.features)}:
            raise ValueError("Expected one weight and one pair of bounds per feature")
        if any(b.low > b.high or (b.log10 and b.low <= 0) for b in self.bounds or ()):
            raise ValueError("Expected ordered bounds, positive before a logarithm")

    def predictor(self) -> Predictor:
        squash = None
        if self.bounds:
            columns = zip(*map(msgspec.structs.astuple, self.bounds), strict=True)
            squash = Squash(*map(np.array, columns))
        logistic = self.link == "logistic"
        return Linear(np.array(self.weights), self.intercept, self.cutoff, logistic, squash)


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
    trees: Annotated[list[SavedTree], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if max(max(tree.feature) for tree in self.trees) >= len(self.features):
            raise ValueError("Expected the trees to use the model's features only")

    def predictor(self) -> Predictor:
        from biosift.models.forest import Forest

        def joined(field: str, dtype: type) -> np.ndarray[Any, Any]:
            return np.array([v for tree in self.trees for v in getattr(tree, field)], dtype=dtype)

        return Forest(
            np.arange(len(self.features)),
            np.cumsum([0, *(len(tree.feature) for tree in self.trees)]),
            joined("feature", np.uint32),
            joined("threshold", float),
            np.column_stack([joined("low", np.uint16), joined("high", np.uint16)]).ravel(),
            self.cutoff,
        )


class SavedPreparation(Struct, frozen=True):
    log: Literal["none", "log10", "log2"]
    impute: Literal["median", "half-minimum"]


class _Version(Struct, frozen=True):
    format: Literal["biosift-model"]
    format_version: int


class Model(_Version, frozen=True):
    """Everything needed to score new samples. It has no models when nothing was selected.

    `subjects` joins the checksums of the training samples' values in the column `subject`.
    """

    biosift_version: str
    method: str
    parameters: dict[str, Any]
    response: str
    case: list[str]
    control: list[str]
    preparation: SavedPreparation
    features: list[Feature]
    models: list[SavedLinear | SavedForest]
    subject: str = ""
    subjects: str = ""

    def __post_init__(self) -> None:
        known = {feature.id for feature in self.features}
        if len(known) < len(self.features) or any(set(m.features) - known for m in self.models):
            raise ValueError("Expected each feature of the models to be described once")
        if len({model.name for model in self.models}) < len(self.models):
            raise ValueError("Expected the models to have different names")
        if self.models and (
            not self.case or not self.control or set(self.case) & set(self.control)
        ):
            raise ValueError("Expected a case and a control that differ")
        if self.preparation.log != "none" and any(f.fill < 0 for f in self.features):
            raise ValueError("Expected no negative fill before a logarithm")

    @property
    def outcome(self) -> Classes:
        return Classes(self.response, NO_FEATURES, (tuple(self.control), tuple(self.case)))

    def preparation_of(self, features: Sequence[Feature]) -> Preparation:
        settings = Preprocessing(log=self.preparation.log, impute=self.preparation.impute)
        return Preparation(settings, np.array([feature.fill for feature in features]))

    def knows_subjects(self, names: Sequence[str]) -> Bools:
        return np.isin([_checksum(name.encode()) for name in names], self.subjects.split())

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def _fingerprints(samples: Sequence[str], values: Floats) -> list[str]:
    """Checksums of each sample's id and of its raw values, to recognise it if it comes back."""
    columns = np.nan_to_num(values.T + 0.0, nan=-np.inf).astype("<f8", order="C")
    return [
        f"{_checksum(name.encode())}:{_checksum(column.tobytes())}"
        for name, column in zip(samples, columns, strict=True)
    ]


def load_model(path: str | Path) -> Model:
    try:
        with Path(path).open("rb") as file:
            content = file.read(min(Path(path).stat().st_size, _MOST_BYTES))
        content = content.removeprefix(b"\xef\xbb\xbf")
        version = msgspec.json.decode(content, type=_Version).format_version
        if version == FORMAT_VERSION:
            return msgspec.json.decode(content, type=Model)
    except OSError as error:
        raise InputError(
            f"The model cannot be read from {quote(path)}: {error.strerror}."
        ) from None
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(
            f"The model file is damaged or is not a biosift model ({quote(error)}).",
            f"Give {output('model.json')} of a selection, unedited.",
        ) from None
    raise InputError(
        f"The model file has format version {version}, and this biosift reads version "
        f"{FORMAT_VERSION}.",
        "It comes from a newer release: upgrade biosift.",
    )


def build_model(
    design: Design,
    fitted: Fitted,
    alternatives: Mapping[str, Signature],
    parameters: Mapping[str, Any],
) -> Model:
    ids, preprocessing = design.study.feature_ids, fitted.recipe.preprocessing
    models, rows = [], set()
    for name, signature in {**fitted.selection.signatures, **alternatives}.items():
        if signature.predictor is not None:
            own = fitted.rows(signature).tolist()
            seen = " ".join(sorted(_fingerprints(design.sample_ids, fitted.raw.values[own])))
            common = {"name": name, "default": name not in alternatives, "trained_on": seen}
            names = [ids[row] for row in own]
            models.append(_save(signature.predictor, names, preprocessing.log, common))
            rows.update(own)
    used = np.array(sorted(rows), dtype=np.int64)
    described = zip(
        used,
        fitted.prepared.preparation.fills[used].tolist(),
        quantiles(fitted.raw.values[used], SPREAD).tolist(),
        strict=True,
    )
    control, case = design.outcome.sides
    return Model(
        "biosift-model",
        FORMAT_VERSION,
        __version__,
        fitted.recipe.selector.name,
        msgspec.json.decode(msgspec.json.encode(parameters)),
        design.outcome.column,
        list(case),
        list(control),
        msgspec.convert(preprocessing.as_dict(), SavedPreparation),
        [Feature(ids[row], fill, tuple(five)) for row, fill, five in described],
        models,
        design.subjects.column,
        " ".join(sorted({_checksum(name.encode()) for name in design.subjects.names})),
    )


def _save(
    predictor: Predictor, names: list[str], log: str, common: dict[str, Any]
) -> SavedLinear | SavedForest:
    common = {**common, "features": names, "cutoff": predictor.cutoff}
    if isinstance(predictor, Linear):
        bounds = None
        if squash := predictor.squash:
            bounds = list(map(Bounds, *(side.tolist() for side in vars(squash).values())))
        return SavedLinear(
            _formula(predictor, names, log),
            "logistic" if predictor.logistic else "identity",
            predictor.intercept,
            predictor.weights.tolist(),
            bounds,
            **common,
        )
    from biosift.models.forest import Forest

    assert isinstance(predictor, Forest)
    columns = (
        predictor.used[predictor.features],
        predictor.thresholds,
        *predictor.children.reshape(-1, 2).T,
    )
    lists, starts = [column.tolist() for column in columns], predictor.starts.tolist()
    trees = [SavedTree(*(column[a:b] for column in lists)) for a, b in pairwise(starts)]
    return SavedForest(trees, **common)


def _formula(linear: Linear, names: Sequence[str], log: str) -> str:
    """For people. The numbers beside it are the exact ones."""
    terms = [f"{linear.intercept:.4g}"]
    for at, (weight, name) in enumerate(
        zip(linear.weights, names[:_LONGEST_FORMULA], strict=False)
    ):
        value = f"[{name}]" if log == "none" else f"{log}(1 + [{name}])"
        if linear.squash and linear.squash.logged[at]:
            value = f"log10({value})"
        terms.append(f"{'-' if weight < 0 else '+'} {abs(weight):.4g} * {value}")
    if len(names) > _LONGEST_FORMULA:
        terms.append(f"+ ... ({len(names) - _LONGEST_FORMULA} more terms)")
    return f"{'log-odds of the case' if linear.logistic else 'score'} = {' '.join(terms)}"
