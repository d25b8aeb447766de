"""The VIP filter: keep the features whose importance in one PLS-DA model exceeds a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from biosift.core.charts import Chart, Series
from biosift.core.options import option
from biosift.core.streams import Stream
from biosift.models.base import everyone
from biosift.models.plsda import fit_plsda
from biosift.selectors.base import Column, Details, Selection, Selector
from biosift.selectors.pls_quality import pls_quality
from biosift.selectors.wrapping import final_signature
from biosift.stats.ranks import places
from biosift.study.cohort import Cohort


@dataclass(frozen=True, kw_only=True)
class Vip(Selector):
    name: ClassVar[str] = "vip"
    references: ClassVar[tuple[str, ...]] = ("wold", "rinaudo")

    threshold: float = option(1.0, "VIP threshold", "1 and 1.5 are usual.", bounds=(0, 100))

    def description(self) -> str:
        return (
            "Features were selected when their variable importance in projection (VIP) in a "
            f"PLS-DA model exceeded {self.threshold:g}, and PLS-DA was refitted on them."
        )

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        vip = fit_plsda(cohort.values, cohort.case, everyone(cohort.size)).importances[0]
        # A lone feature's VIP is exactly 1, and rounding must not decide its fate.
        chosen = np.flatnonzero(vip > self.threshold - 1e-12)

        def describe(ids: Sequence[str]) -> Details:
            order = np.argsort(-vip, kind="stable")
            names = [ids[feature] for feature in order]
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

        signature = final_signature(fit_plsda, cohort, chosen, stream)
        return Selection({self.key: signature}, places(-vip), describe)
