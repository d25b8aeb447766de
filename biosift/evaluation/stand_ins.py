"""A model's absent features: a saved substitute takes the place of each, or its training median."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from biosift.core.arrays import Bools, Floats, ratio
from biosift.models.base import Predictor
from biosift.models.linear import Linear
from biosift.outcomes.base import Outcome
from biosift.pipeline.model import Model
from biosift.pipeline.saved_features import Feature


@dataclass(frozen=True)
class StandIns:
    """(features,) each. source: the feature that is read for it. slope: on that one, standardised.

    A feature that is present is its own source. One without any has the slope 0.
    """

    features: Sequence[Feature]
    source: list[int]
    slope: Floats
    centre: Floats
    sd: Floats

    @classmethod
    def choose(
        cls, features: Sequence[Feature], is_present: Bools, centre: Floats, sd: Floats
    ) -> "StandIns":
        at = {own.id: place for place, own in enumerate(features) if is_present[place]}
        best = [
            next(
                ((at[name], r) for name, r in ((own.id, 1.0), *own.substitutes) if name in at),
                (place, 0.0),
            )
            for place, own in enumerate(features)
        ]
        return cls(
            features, [source for source, _ in best], np.array([r for _, r in best]), centre, sd
        )

    @property
    def is_own(self) -> Bools:
        return (np.array(self.source) == np.arange(len(self.source))) & (self.slope > 0)

    def fill(self, values: Floats) -> Floats:
        standard = ratio(values - self.centre[:, None], self.sd[:, None])[self.source]
        guesses = self.centre[:, None] + (self.slope * self.sd)[:, None] * standard
        return np.where(self.is_own[:, None], values, guesses)

    def explained(
        self, own: Sequence[int], predictor: Predictor, contrasts: int
    ) -> tuple[float, float]:
        """The outcome's share that the model explained in training, and would have like this."""
        loadings = np.array([feature.loadings for feature in self.features])
        if not loadings.size:
            return np.nan, np.nan
        along = loadings[own, :contrasts].T  # A forest is taken to weigh a feature by its effect.
        weights = (
            np.atleast_2d(predictor.weights) * self.sd[own]
            if isinstance(predictor, Linear)
            else along
        )
        whole, left = np.zeros((2, len(weights), len(loadings)))
        whole[:, own] = weights
        np.add.at(left.T, np.take(self.source, own), (weights * self.slope[own]).T)
        unshared = np.maximum(1 - np.vecdot(loadings, loadings), 1e-3)

        def share(rows: Floats) -> float:
            parts = np.square(rows @ loadings)
            return float(
                ratio(
                    parts[:, :contrasts].sum(axis=1), parts.sum(axis=1) + rows**2 @ unshared
                ).mean()
            )

        return share(whole), share(left)


@dataclass(frozen=True)
class Absence:
    """replaced: by which substitutes. before, after: the share of pairs ordered rightly."""

    replaced: Mapping[str, str]
    dropped: Sequence[str]
    kept: float
    before: float
    after: float


def absence_in(
    model: Model, stand_ins: StandIns, own: Sequence[int], predictor: Predictor
) -> Absence | None:
    """None if nothing is absent."""
    if not (absent := [at for at in own if not stand_ins.is_own[at]]):
        return None
    ids = [feature.id for feature in stand_ins.features]
    replaced = {ids[at]: ids[stand_ins.source[at]] for at in absent if stand_ins.slope[at]}
    shares = np.array(stand_ins.explained(own, predictor, len(model.strata) - 1))
    kept = ratio(shares[1], shares[0], 1 - len(absent) / len(own))
    outcome: Outcome = replace(
        model.target, codes=np.repeat(np.arange(len(model.strata)), model.strata)
    )
    before, after = outcome.expected(shares) if model.strata else shares
    return Absence(
        replaced, [ids[at] for at in absent if ids[at] not in replaced], float(kept), before, after
    )
