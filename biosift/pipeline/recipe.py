"""The whole recipe as one object: prepare, select, fit.

This is what is validated, compared, simulated and saved, so a leak has nowhere to hide.
"""

from dataclasses import dataclass, replace

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.settings import Preprocessing
from biosift.core.streams import Stream
from biosift.pipeline.preparation import Prepared, fill_values, prepare, transform
from biosift.selectors.base import Details, Selection, Selector, Signature
from biosift.study.cohort import Cohort


@dataclass(frozen=True)
class Recipe:
    """`ignores_subjects` leaves them to the validation: the selector sees independent samples."""

    preprocessing: Preprocessing
    selector: Selector
    ignores_subjects: bool = False

    def fit(self, raw: Cohort, stream: Stream) -> "Fitted":
        if self.ignores_subjects:
            raw = replace(raw, subjects=np.arange(len(raw.labels)))
        prepared = prepare(raw, self.preprocessing)
        if len(prepared.usable):
            selection = self.selector.select(prepared.cohort, stream / self.selector.name)
        else:
            nothing = dict.fromkeys(self.selector.model_names, Signature())
            selection = Selection(nothing, np.empty(0, dtype=np.int64), lambda ids: Details())
        return Fitted(self, raw, prepared, selection)


@dataclass(frozen=True)
class Fitted:
    """`selection` counts the usable features; the methods here count all features."""

    recipe: Recipe
    raw: Cohort
    prepared: Prepared
    selection: Selection

    def rows(self, signature: Signature) -> Ints:
        return self.prepared.usable[signature.features]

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

    def fills(self, rows: Ints) -> Floats:
        return fill_values(self.raw.values[rows], self.recipe.preprocessing)

    def inputs(self, signature: Signature, new_values: Floats) -> Floats:
        """The signature's features in new raw samples, prepared as the training samples were."""
        rows = self.rows(signature)
        values = new_values[rows]
        fills = self.fills(rows) if np.isnan(values).any() else None
        return transform(values, fills, self.recipe.preprocessing.log)
