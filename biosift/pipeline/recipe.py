"""The whole recipe as one object: prepare, select, fit.

This is what is validated, compared, simulated and saved, so a leak has nowhere to hide.
"""

from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.cautions import watching_solvers
from biosift.core.settings import Preprocessing
from biosift.core.streams import Stream
from biosift.pipeline.preparation import Prepared, prepare
from biosift.selectors.base import NO_FEATURES, Details, Selection, Selector, Signature
from biosift.study.cohort import Cohort


@dataclass(frozen=True)
class Recipe:
    preprocessing: Preprocessing
    selector: Selector

    def fit(self, raw: Cohort, stream: Stream) -> "Fitted":
        prepared = prepare(raw, self.preprocessing)
        nothing = dict.fromkeys(self.selector.model_names, Signature())
        selection = Selection(nothing, NO_FEATURES, lambda ids: Details())
        with watching_solvers() as unsettled:
            if len(prepared.usable):
                selection = self.selector.select(prepared.cohort, stream / self.selector.name)
        return Fitted(self, raw, prepared, selection, unsettled)


@dataclass(frozen=True)
class Fitted:
    """`selection` counts the usable features; the methods here count all features."""

    recipe: Recipe
    raw: Cohort
    prepared: Prepared
    selection: Selection
    unsettled: set[str]  # The solvers that gave up.

    def rows(self, signature: Signature) -> Ints:
        return self.prepared.usable[signature.features]

    @property
    def sizes(self) -> dict[str, int]:
        return {name: len(own.features) for name, own in self.selection.signatures.items()}

    @property
    def mask(self) -> Bools:
        selected = np.zeros(len(self.raw.values), dtype=bool)
        selected[self.prepared.usable] = self.selection.mask
        return selected

    @property
    def rank(self) -> Ints:
        """Excluded features come last."""
        rank = len(self.prepared.usable) + np.cumsum(self.prepared.exclusion > 0)
        rank[self.prepared.usable] = self.selection.rank
        return rank

    def inputs(self, signature: Signature, new_values: Floats) -> Floats:
        """The signature's features in new raw samples, prepared as the training samples were."""
        return self.prepared.preparation.apply(new_values, self.rows(signature))
