"""The VIP filter: keep the features whose importance in one PLS-DA model exceeds a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from biosift.core.arrays import Floats
from biosift.core.charts import Chart, Series
from biosift.core.options import option
from biosift.core.streams import Stream
from biosift.models.base import everyone
from biosift.models.linear import Linear
from biosift.models.pls_model import comparable, pls_model
from biosift.models.plsda import regress
from biosift.models.scaling import Scaling
from biosift.outcomes.base import CONTINUOUS, MORE_CLASSES, TWO_CLASSES, Kinds
from biosift.selectors.base import PLS_SCALE, Column, Details, Selection, Selector, Signature
from biosift.selectors.pls_quality import pls_quality
from biosift.stats.ranks import places
from biosift.study.cohort import Cohort


@dataclass(frozen=True, kw_only=True)
class Vip(Selector):
    name: ClassVar[str] = "vip"
    scale: ClassVar[str] = PLS_SCALE
    references: ClassVar[tuple[str, ...]] = ("wold", "rinaudo")
    outcomes: ClassVar[Kinds] = frozenset({TWO_CLASSES, MORE_CLASSES, CONTINUOUS})

    threshold: float = option(1.0, "VIP threshold", "1 and 1.5 are usual.", bounds=(0, 100))

    def description(self) -> str:
        return (
            "Features were selected when their variable importance in projection (VIP) in a "
            f"PLS model exceeded {self.threshold:g}, and PLS was refitted on them."
        )

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        vip = _fit(cohort)[0]
        # A lone feature's VIP is exactly 1, and rounding must not decide its fate.
        chosen = np.flatnonzero(vip > self.threshold - 1e-12)

        def describe(labels: Sequence[str]) -> Details:
            order = np.argsort(-vip, kind="stable")
            names = [labels[feature] for feature in order]
            chart = Chart(
                "tuning",
                "Features kept at each threshold",
                "Rank",
                "VIP",
                [Series("VIP", np.arange(1, len(vip) + 1), vip[order], "curve", names)],
                "The features above the dashed line are selected.",
                log_x=True,
                y_mark=self.threshold,
            )
            return Details(
                {"vip_score": Column(vip)},
                {self.key: pls_quality(cohort, chosen, stream)},
                charts=[chart],
                why_empty=f"The highest VIP is {vip.max():.2f}, below the threshold.",
            )

        signature = Signature(chosen, _fit(cohort.features(chosen))[1] if len(chosen) else None)
        return Selection({self.key: signature}, places(-vip), describe)


def _fit(cohort: Cohort) -> tuple[Floats, Linear]:
    """Each feature's VIP, and the model. Two classes are cut at one half, as in ropls."""
    outcome, counts = cohort.outcome, everyone(cohort.size)
    scaling = Scaling.learn(cohort.values, counts)
    pls = regress(cohort.values, comparable(outcome.targets)[:, None], counts, scaling)
    weights = pls.weights[:, 0] * scaling.inverse_sds
    model = pls_model(cohort.values, weights, outcome.targets, outcome.loss)
    return pls.vip[0], replace(model, cutoff=0.5) if outcome.kind == TWO_CLASSES else model
