"""What a selector owes: given a prepared cohort, a selection."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from biosift.core.arrays import Bools, Ints
from biosift.core.cautions import Caution
from biosift.core.charts import Chart
from biosift.core.options import Settings
from biosift.core.streams import Stream
from biosift.models.base import Predictor
from biosift.models.linear import Linear
from biosift.outcomes.base import PROBABILITY, TWO_CLASSES, Kinds
from biosift.study.cohort import Cohort

CLASSIFIERS = {"plsda": "PLS-DA", "randomforest": "Random forest", "svm": "SVM"}
PLS_SCALE = "PLS prediction (0 is the control, 1 the case)"
PAM_SCALE = "PAM's posterior, which is overconfident"
NO_FEATURES: Ints = np.empty(0, dtype=np.int64)


@dataclass(frozen=True)
class Signature:
    """Sorted feature indices, and the model that reads exactly those. Both may be empty.

    calibration: the intercept and slope from a raw score that is no log-odds to the log-odds.
    """

    features: Ints = field(default_factory=lambda: NO_FEATURES)
    predictor: Predictor | None = None
    calibration: tuple[float, float] | None = None

    @property
    def linear(self) -> Linear | None:
        return self.predictor if isinstance(self.predictor, Linear) else None


@dataclass(frozen=True)
class Column:
    """A statistic per feature, for variableMetadata. `excluded` fills the excluded features.

    If it `names_features`, it holds their positions, or -1, and the table gets their ids.
    """

    values: np.ndarray[Any, Any]
    excluded: Any = np.nan
    names_features: bool = False


@dataclass(frozen=True)
class Details:
    """What a selector reports about a run, beyond its choice. Folds never compute it.

    columns: by name, after the response's prefix.
    about_selected: further columns of signature.tsv, each over all features.
    figures: in-sample numbers for performance.tsv, by model and column.
    alternatives: further models to save, which `predict` applies on request.
    substitutes: further stand-ins for a selected feature, beside the most correlated ones.
    tiers: a letter per feature, by classifier, for tiers.png.
    why_empty: what to tell the user when nothing was selected.
    """

    columns: Mapping[str, Column] = field(default_factory=dict)
    figures: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    alternatives: Mapping[str, Signature] = field(default_factory=dict)
    charts: Sequence[Chart] = ()
    notes: Sequence[str] = ()
    substitutes: Mapping[int, Ints] = field(default_factory=dict)
    tiers: Mapping[str, np.ndarray[Any, Any]] = field(default_factory=dict)
    why_empty: str = ""
    about_selected: Mapping[str, np.ndarray[Any, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Selection:
    """signatures: by model name. rank: (features,) distinct, from 1.

    `describe` takes what the features are called, and computes the details.
    """

    signatures: Mapping[str, Signature]
    rank: Ints
    describe: Callable[[Sequence[str]], Details]

    @property
    def mask(self) -> Bools:
        selected = np.zeros(len(self.rank), dtype=bool)
        for signature in self.signatures.values():
            selected[signature.features] = True
        return selected


@dataclass(frozen=True, kw_only=True)
class Selector(Settings, ABC):
    """A method's settings, and the method."""

    name: ClassVar[str]
    references: ClassVar[tuple[str, ...]] = ()  # Keys of `results.references`.
    least_subjects: ClassVar[int] = 5
    most_samples: ClassVar[int] = 20_000  # Beyond, a method with many resamples would take days.
    least_threaded: ClassVar[int] = 100_000  # Cells.
    outcomes: ClassVar[Kinds] = frozenset({TWO_CLASSES})
    scale: ClassVar[str] = PROBABILITY

    @abstractmethod
    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        """The cohort has at least one feature, no missing value and no constant feature."""

    def gains_by_threads(self, cohort: Cohort) -> bool:
        return cohort.values.size >= self.least_threaded

    @abstractmethod
    def description(self) -> str:
        """A sentence or two for a manuscript's methods."""

    def design_text(self, cohort: Cohort) -> str:
        """Further sentences, on how the method treated this study's design."""
        return ""

    def cautions(self, cohort: Cohort, selection: Selection) -> Iterable[Caution]:
        """Reasons to doubt a selection that are the method's own."""
        return []

    def only(self, models: Iterable[str]) -> "Selector":
        """A selector that gives at least these of its models, as they are."""
        return self

    def scale_of(self, model: str) -> str:
        """What this model's score of two classes is."""
        return self.scale

    def as_published(self) -> "Selector":
        """The method without what biosift adds to it by default, for repeating a paper."""
        return self

    @property
    def key(self) -> str:
        """The method's word in column and model names."""
        return self.name.replace("-", "_")

    @property
    def model_names(self) -> tuple[str, ...]:
        return (self.key,)

    @property
    def ignores_gaps(self) -> bool:
        """Whether it sees neither the filled values nor that they were missing."""
        return False

    @property
    def most_features(self) -> float:
        return np.inf

    @property
    def charted_sizes(self) -> int:
        """Up to how many of its best-ranked features the accuracy by size is drawn."""
        return 0

    @property
    def listed_features(self) -> Sequence[str]:
        """The features whose places in this list `select` reads from `Cohort.annotations`."""
        return ()

    @property
    def annotation_columns(self) -> tuple[str, ...]:
        """The variableMetadata columns that `select` reads from `Cohort.annotations`."""
        return ()

    @property
    def adjusts_for_covariates(self) -> bool:
        return False

    def check(self, cohort: Cohort) -> None:
        """Refuse a whole study whose design this method cannot analyse."""


def model_title(name: str) -> str:
    """What sentences and figures call a model. Files keep its name."""
    for key, title in CLASSIFIERS.items():
        name = re.sub(rf"_{key}(?=_|$)", f" ({title.replace('R', 'r')})", name)
    return name.replace("elastic_net", "elastic-net").replace("_", " ")
