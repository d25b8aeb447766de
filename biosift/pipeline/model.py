"""model.json: everything needed to score new samples, as plain data."""

from collections.abc import Mapping, Sequence
from itertools import compress, islice
from pathlib import Path
from typing import Annotated, Any, Literal, cast

import msgspec
import numpy as np
from msgspec import Meta, Struct

from biosift import __version__
from biosift.core.arrays import Bools, Ints
from biosift.core.errors import InputError, quote
from biosift.core.naming import output
from biosift.outcomes.base import TWO_CLASSES, Outcome
from biosift.outcomes.kinds import restore_outcome
from biosift.outcomes.saved import SavedOutcome
from biosift.pipeline.preparation import Preparation
from biosift.pipeline.recipe import Fitted
from biosift.pipeline.saved_features import (
    Feature,
    Landmark,
    Levels,
    choose_landmarks,
    describe_features,
)
from biosift.pipeline.saved_models import (
    SavedModel,
    SavedMultinomial,
    checksum,
    fingerprints,
    save_predictor,
)
from biosift.selectors.base import Signature
from biosift.stats.neighbours import SUBSTITUTES
from biosift.study.design import Design
from biosift.study.scale import Gaps, Scale
from biosift.study.tables import MOST_SAMPLES

FORMAT_VERSION = 2
_MOST_BYTES = 1 << 30
_MOST_SUBSTITUTED = 100


class SavedPreparation(Struct, frozen=True):
    raw: bool
    not_measured: Gaps
    normalise: Literal["none", "pqn", "total"]
    log: Literal["none", "log10", "log2"]
    log_offset: Literal[0, 1]


class _Version(Struct, frozen=True):
    format: Literal["biosift-model"]
    format_version: int


class Model(_Version, frozen=True):
    """It has no models when nothing was selected.

    `subjects` joins the checksums of the training samples' values in the column `subject`.
    strata: how many training samples each had. cautions: those of training, which still apply.
    """

    biosift_version: str
    method: str
    parameters: dict[str, Any]
    outcome: SavedOutcome
    preparation: SavedPreparation
    features: list[Feature]
    models: list[SavedModel]
    reference: list[Landmark]
    subject: str = ""
    subjects: str = ""
    substitutes: list[Feature] = []
    levels: Levels | None = None
    strata: list[Annotated[int, Meta(ge=0, le=MOST_SAMPLES)]] = []
    cautions: list[str] = []

    def __post_init__(self) -> None:
        known, described = {own.id for own in self.features}, self.features + self.substitutes
        if len({len(own.loadings) for own in described}) > 1:
            raise ValueError("Expected each feature to have as many loadings")
        if len(known) < len(self.features) or any(set(m.features) - known for m in self.models):
            raise ValueError("Expected each feature of the models to be described once")
        if any(len(set(model.features)) < len(model.features) for model in self.models):
            raise ValueError("Expected no feature twice in one model")
        if len({model.name for model in self.models}) < len(self.models):
            raise ValueError("Expected the models to have different names")
        shapes = {(len(m.weights),) if isinstance(m, SavedMultinomial) else () for m in self.models}
        if shapes - {self.target.score_shape}:
            raise ValueError("Expected a case and a control, or weights for each class")
        if self.preparation.log != "none" and any(f.fill < 0 or f.floor <= 0 for f in described):
            raise ValueError("Expected positive fills and floors before a logarithm")

    @property
    def target(self) -> Outcome:
        return restore_outcome(self.outcome)

    def preparation_of(
        self, features: Sequence[Feature], landmarks: Sequence[Landmark]
    ) -> Preparation:
        """For a matrix of these features, followed by these landmarks."""
        saved = self.preparation
        fills, floors = np.array([(feature.fill, feature.floor) for feature in features]).T
        reference = np.array([np.nan] * len(features) + [landmark.level for landmark in landmarks])
        scale = Scale(saved.raw, saved.not_measured)
        return Preparation(
            scale, saved.log, saved.normalise, fills, floors, reference, saved.log_offset
        )

    def knows_subjects(self, names: Sequence[str]) -> Bools:
        return np.isin([checksum(name.encode()) for name in names], self.subjects.split())

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def load_model(path: str | Path) -> Model:
    try:
        with Path(path).open("rb") as file:
            content = file.read(min(Path(path).stat().st_size, _MOST_BYTES))
        content = content.removeprefix(b"\xef\xbb\xbf")
        version = msgspec.json.decode(content, type=_Version).format_version
        if version <= FORMAT_VERSION:
            fields = msgspec.json.decode(content)
            return msgspec.convert(_from_format_1(fields) if version == 1 else fields, Model)
    except OSError as error:
        raise InputError(
            f"The model cannot be read from {quote(path)}: {error.strerror}."
        ) from None
    except (msgspec.MsgspecError, UnicodeError, RecursionError, KeyError, TypeError) as error:
        raise InputError(
            f"The model file is damaged or is not a biosift model ({quote(error)}).",
            f"Give {output('model.json')} of a selection, unedited.",
        ) from None
    raise InputError(
        f"The model file has format version {version}, and this biosift reads up to version "
        f"{FORMAT_VERSION}.",
        "It comes from a newer release: upgrade biosift.",
    )


def _from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """It took the logarithm of 1 + x, and every number for a measurement."""
    log, classes = old["preparation"]["log"], list(filter(None, (old["control"], old["case"])))
    preparation = {"raw": log != "none", "not_measured": "nothing", "normalise": "none"}
    return old | {
        "format_version": FORMAT_VERSION,
        "outcome": {"kind": "classes", "column": old["response"], "classes": classes},
        "preparation": preparation | {"log": log, "log_offset": 1},
        "features": [{**feature, "floor": 1} for feature in old["features"]],
        "reference": [],
    }


def build_model(
    design: Design,
    fitted: Fitted,
    signatures: Mapping[str, Signature],
    substitutes: Mapping[int, Ints],
    parameters: Mapping[str, Any],
    cautions: Sequence[str],
) -> Model:
    """`substitutes` are by selected feature, the best first, as positions among the usable ones."""
    study, preparation = design.study, fitted.prepared.preparation
    scale, models, used = preparation.scale, [], set()
    for name, signature in signatures.items():
        if signature.predictor is not None:
            own = fitted.rows(signature).tolist()
            seen = " ".join(sorted(fingerprints(design.sample_ids, fitted.raw.values[own])))
            common = {"name": name, "default": name in fitted.sizes, "trained_on": seen}
            if design.outcome.kind == TWO_CLASSES:
                common |= {
                    "scale": fitted.recipe.selector.scale_of(name),
                    "calibration": signature.calibration,
                }
            names = [study.feature_ids[row] for row in own]
            models.append(
                save_predictor(signature.predictor, names, preparation.log, design.outcome, common)
            )
            used.update(signature.features.tolist())
    substitutes = {
        at: near[:SUBSTITUTES] for at, near in islice(substitutes.items(), _MOST_SUBSTITUTED)
    }
    positions = np.array(sorted(used.union(*substitutes.values())), dtype=np.int64)
    described = describe_features(study, fitted, positions, substitutes) if models else []
    landmarks, levels = choose_landmarks(study, fitted, positions) if models else ([], None)
    is_used, steps = (
        [at in used for at in positions],
        cast(Any, (preparation.normalise, preparation.log)),
    )
    return Model(
        "biosift-model",
        FORMAT_VERSION,
        __version__,
        fitted.recipe.selector.name,
        msgspec.json.decode(msgspec.json.encode(parameters)),
        design.outcome.saved,
        SavedPreparation(scale.is_raw, scale.not_measured, steps[0], steps[1], 0),
        list(compress(described, is_used)),
        models,
        landmarks,
        design.subjects.column,
        " ".join(sorted({checksum(name.encode()) for name in design.subjects.names})),
        list(compress(described, np.logical_not(is_used))),
        levels,
        np.bincount(design.outcome.strata).tolist(),
        list(cautions),
    )
