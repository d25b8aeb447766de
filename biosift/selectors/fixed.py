"""A list of features that the user brings, fitted and validated as it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from biosift.core.cautions import DOUBT, Caution
from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.core.options import option
from biosift.core.streams import Stream
from biosift.models.path import fit_short_list
from biosift.outcomes.base import EVERY_KIND, Kinds
from biosift.selectors.base import Details, Selection, Selector, Signature
from biosift.stats.ranks import places
from biosift.study.annotations import LISTED
from biosift.study.cohort import Cohort
from biosift.study.tables import MOST_SAMPLES


@dataclass(frozen=True, kw_only=True)
class Fixed(Selector):
    name: ClassVar[str] = "fixed"
    references: ClassVar[tuple[str, ...]] = ("friedman",)
    outcomes: ClassVar[Kinds] = EVERY_KIND
    most_samples: ClassVar[int] = MOST_SAMPLES

    features: tuple[str, ...] = option(
        (),
        "Features",
        "Comma-separated ids or names, as from a paper or another cohort.",
        keeps_repeats=True,
    )

    @property
    def listed_features(self) -> Sequence[str]:
        return self.features

    def description(self) -> str:
        return "A list of features that was given beforehand was modelled by ridge regression."

    def check(self, cohort: Cohort) -> None:
        if self._key not in cohort.annotations:
            raise InputError(
                "fixed needs a study, and a list of its features.",
                f"Give their ids or names as {named('features')}.",
            )

    @property
    def _key(self) -> str:
        return LISTED + ",".join(self.features)

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        place, signature = cohort.annotations[self._key], Signature()
        if len(chosen := np.flatnonzero(place >= 0)):
            signature = Signature(
                chosen, fit_short_list(cohort.values[chosen], cohort.outcome.loss)
            )
        details = Details(why_empty="Every feature of the list is constant or mostly missing.")
        return Selection({self.key: signature}, places(place < 0, place), lambda labels: details)

    def cautions(self, cohort: Cohort, selection: Selection) -> Iterator[Caution]:
        yield DOUBT.caution(
            "given_list",
            "If this list was chosen on these samples, the figures are optimistic.",
            "The folds refit only its weights, so even noise could be validated. They hold for a "
            "list that comes from another study.",
        )
