"""Panel: a few features that each beat the best that noise can do, one per compound.

Evidence decides who may enter, and fold change helps decide the order, because it varies
less between cohorts than a test statistic does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, ratio
from biosift.core.charts import Chart, Series
from biosift.core.errors import counted
from biosift.core.options import option
from biosift.core.streams import Stream
from biosift.models.linear import Squash
from biosift.models.path import fit_ridge
from biosift.selectors.base import Column, Details, Selection, Selector, Signature
from biosift.selectors.panel_evidence import NULL_OUTCOMES, Evidence, weigh_evidence
from biosift.stats.ranks import places
from biosift.study.cohort import Cohort
from biosift.study.units import averaged, refuse_aliased_class

_FOLD_CHANGE_WORTH = 1.5  # Standard errors, for twice the usual fold change or more.
_NEARLY_AS_STRONG = 0.75
_CHARTED = 20
MOST_ENTRIES = 100


@dataclass(frozen=True, kw_only=True)
class Panel(Selector):
    name: ClassVar[str] = "panel"
    references: ClassVar[tuple[str, ...]] = ("nichols",)

    max_features: int = option(
        5,
        "Most features",
        "The panel is smaller when fewer features beat noise.",
        bounds=(1, MOST_ENTRIES),
    )
    group_column: str = option(
        "",
        "Compound column",
        "A column of variableMetadata, such as pcgroup. Features that share a value are one entry.",
    )
    max_correlation: float = option(
        0.7,
        "Near-duplicate correlation",
        "Features more correlated than this within the classes are one entry.",
        bounds=(0.1, 1),
    )
    alpha: float = option(
        0.05,
        "Risk of a noise feature",
        "The chance that any feature unrelated to the class may enter.",
        bounds=(0.001, 0.5),
    )

    @property
    def most_features(self) -> float:
        return self.max_features

    @property
    def annotation_columns(self) -> tuple[str, ...]:
        return (self.group_column,) if self.group_column else ()

    @property
    def adjusts_for_covariates(self) -> bool:
        return True

    def description(self) -> str:
        return (
            f"A panel of at most {self.max_features} features was chosen, by effect size and fold "
            "change and with near-duplicates merged, and modelled by ridge logistic regression. "
            "Only features could enter whose association with the class had a family-wise p-value "
            f"of at most {self.alpha:g}, against {NULL_OUTCOMES:,} random outcomes."
        )

    def check(self, cohort: Cohort) -> None:
        refuse_aliased_class(cohort)

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        units = averaged(cohort, cohort.values)
        evidence = weigh_evidence(units, averaged(cohort, cohort.measured_values).values, stream)
        eligible = evidence.p <= self.alpha
        score = evidence.strength * np.sqrt(units.size)
        if eligible.any():
            relative = ratio(evidence.shift, np.median(evidence.shift[eligible]), 1)
            score += _FOLD_CHANGE_WORTH * np.log2(relative.clip(0.5, 2))
        entries = self._fill(evidence, score, eligible, cohort)
        chosen, signature = np.array(sorted(entries), dtype=np.int64), Signature()
        if entries:
            squash = Squash.learn(cohort.values[chosen])
            model = fit_ridge(squash.apply(cohort.values[chosen]), cohort.outcome.loss)
            signature = Signature(chosen, replace(model, squash=squash))
        entry_order = np.full(len(score), len(entries))
        entry_order[list(entries)] = range(len(entries))
        rank = places(entry_order, ~eligible, -np.where(eligible, score, evidence.association))
        describe = partial(self._describe, cohort, evidence, entries)
        return Selection({self.key: signature}, rank, describe)

    def _fill(
        self, evidence: Evidence, score: Floats, eligible: Bools, cohort: Cohort
    ) -> dict[int, Ints]:
        """Each entry, in order, with the near-duplicates that it stands for."""
        rows = np.flatnonzero(eligible)
        within, strength = evidence.within[rows], evidence.strength[rows]
        groups = cohort.annotations[self.group_column][rows] if self.group_column else None
        is_left, entries = np.ones(len(rows), dtype=bool), dict[int, Ints]()

        def alike(at: int) -> Bools:
            found = np.abs(within @ within[at]) > self.max_correlation
            if groups is not None and groups[at] >= 0:
                found |= groups == groups[at]
            found[at] = True
            return found & is_left

        while is_left.any() and len(entries) < self.max_features:
            best = int(np.where(is_left, score[rows], -np.inf).argmax())
            # Which ion of a compound scores best is chance; which is most intense is not.
            ions = alike(best) & (strength >= _NEARLY_AS_STRONG * strength[best])
            entry = int(np.where(ions, evidence.level[rows], -np.inf).argmax())
            merged = alike(best) | alike(entry)
            is_left &= ~merged
            entries[int(rows[entry])] = np.setdiff1d(rows[merged], rows[entry])
        return entries

    def _describe(
        self, cohort: Cohort, evidence: Evidence, entries: dict[int, Ints], ids: Sequence[str]
    ) -> Details:
        p, entry_of = evidence.p, np.full(len(ids), "", dtype=object)
        for entry, duplicates in entries.items():
            entry_of[[entry, *duplicates]] = ids[entry]
        columns = {
            "panel_p": Column(p),
            "panel_score": Column(evidence.association),
            "panel_entry": Column(entry_of, ""),
        }
        notes = [
            f"{counted(int((p <= self.alpha).sum()), 'feature')} beat the noise threshold. The "
            f"panel's entries stand for {np.count_nonzero(entry_of):,} of them."
        ]
        beyond = ""
        if len(cohort.covariates):
            beyond = " beyond the covariates"
            notes.append("The panel was chosen for what it adds to the covariates.")
        why_empty = (
            f"No feature is tied to the class{beyond} more closely than the best of so many "
            f"features is by chance (smallest family-wise p = {p.min():.2g})."
        )
        chart = self._evidence_chart(evidence, list(entries), entry_of != "", ids)
        return Details(
            columns, charts=[chart], notes=notes, substitutes=entries, why_empty=why_empty
        )

    def _evidence_chart(
        self, evidence: Evidence, entries: list[int], stood_for: Bools, ids: Sequence[str]
    ) -> Chart:
        strongest = np.argsort(-evidence.association, kind="stable")
        shown = strongest[(np.arange(len(ids)) < _CHARTED) | np.isin(strongest, entries)]
        kind = np.where(np.isin(shown, entries), 0, np.where(stood_for[shown], 1, 2))
        kinds = (("In the panel", 0), ("Near-duplicate", 5), ("Other", -1))
        series = [
            Series(name, at, evidence.association[shown[at]], "bars", colour=colour)
            for index, (name, colour) in enumerate(kinds)
            if len(at := np.flatnonzero(kind == index))
        ]
        return Chart(
            "evidence",
            "The strongest features against noise",
            "Feature",
            "Correlation with the class",
            series,
            f"With random classes, the best feature passes the dashed line in {self.alpha:.0%} of "
            "the tries. Only features beyond it may enter.",
            categories=[ids[feature] for feature in shown],
            y_mark=float(np.quantile(evidence.null_maxima, 1 - self.alpha)),
            always_legend=True,
        )
