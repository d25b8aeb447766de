"""Panel: a few features that work together, one per compound, and none from noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.charts import Chart, Series
from biosift.core.errors import counted
from biosift.core.options import option
from biosift.core.streams import Stream
from biosift.models.path import fit_short_list
from biosift.outcomes.base import EVERY_KIND, Kinds
from biosift.selectors.base import Column, Details, Selection, Selector, Signature
from biosift.selectors.panel_entries import Candidates, Entry
from biosift.selectors.panel_evidence import Evidence, weigh_evidence
from biosift.stats.multiplicity import adjust
from biosift.stats.ranks import places
from biosift.study.annotations import COMPOUND, MZ, RT
from biosift.study.cohort import Cohort
from biosift.study.tables import MOST_SAMPLES
from biosift.study.units import refuse_aliased_class

MOST_ENTRIES = 100
_USUAL_SIZE = 12
_ALONE = 0.75  # The part of the risk that single features take. All of them together get the rest.
_NEGLIGIBLE = 0.0025  # In the primary metric.
_DOMINATED = 0.35  # Of the strongest entry's effect size.
_CHARTED = 20


@dataclass(frozen=True, kw_only=True)
class Panel(Selector):
    name: ClassVar[str] = "panel"
    references: ClassVar[tuple[str, ...]] = ("zuber", "chen")
    outcomes: ClassVar[Kinds] = EVERY_KIND
    most_samples: ClassVar[int] = MOST_SAMPLES

    max_features: int = option(
        _USUAL_SIZE,
        "Most features",
        "The panel is smaller when further features are noise, or add nothing.",
        bounds=(1, MOST_ENTRIES),
    )
    group_column: str = option(
        "",
        "Compound column",
        "A column of variableMetadata. Features that share a value are one entry. A column named "
        "pcgroup is used unasked.",
    )
    max_correlation: float = option(
        0.8,
        "Near-duplicate correlation",
        "Features more correlated than this within the classes are one entry.",
        bounds=(0.1, 1),
    )
    alpha: float = option(
        0.05,
        "Risk of a panel of noise",
        "The chance of selecting anything when no feature is related to the outcome.",
        bounds=(0.001, 0.5),
    )

    @property
    def most_features(self) -> float:
        return self.max_features

    @property
    def charted_sizes(self) -> int:
        return max(self.max_features, _USUAL_SIZE)

    @property
    def annotation_columns(self) -> tuple[str, ...]:
        return (self.group_column,) if self.group_column else ()

    @property
    def adjusts_for_covariates(self) -> bool:
        return True

    def description(self) -> str:
        return (
            f"A panel of at most {self.max_features} features, one per compound, was chosen by "
            "their decorrelated association with the outcome, and modelled by ridge regression. "
            "Features entered if they were significant alone or beside the others, or if all "
            f"remaining features were significant as a whole, at an overall level of {self.alpha:g}"
        )

    def check(self, cohort: Cohort) -> None:
        refuse_aliased_class(cohort)

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        evidence, known = weigh_evidence(cohort), cohort.annotations
        unknown = np.full(len(cohort.values), np.nan)
        compounds = known.get(self.group_column or COMPOUND, unknown)
        mz, rt = (known.get(name, unknown).astype(float) for name in (MZ, RT))
        candidates = Candidates(evidence, self.max_correlation, compounds, mz, rt)
        line, size = self._line_up(candidates, stream)
        chosen, signature = np.array(sorted(own.feature for own in line[:size])), Signature()
        if size:
            signature = Signature(
                chosen, fit_short_list(cohort.values[chosen], cohort.outcome.loss)
            )
        turn, is_copy = np.full(len(unknown), len(line)), np.zeros(len(unknown), dtype=bool)
        for place, entry in enumerate(line):
            turn[entry.feature], is_copy[entry.stands_for] = place, True
        rank = places(turn, is_copy, -evidence.merit(evidence.targets))
        return Selection(
            {self.key: signature}, rank, partial(self._describe, evidence, line[:size])
        )

    def _line_up(self, candidates: Candidates, stream: Stream) -> tuple[list[Entry], int]:
        """The entries in their order, and how many of them the panel takes."""
        evidence, most = candidates.evidence, self.charted_sizes
        is_left = np.ones(len(evidence.q), dtype=bool)
        line = candidates.entries(evidence.q <= _ALONE * self.alpha, most + 1)
        for entry in line:
            is_left[[entry.feature, *entry.stands_for]] = False
        risk = self.alpha if line else (1 - _ALONE) * self.alpha
        if is_spread := len(line) > most or evidence.joint_p(is_left, stream) <= risk:
            line = candidates.entries(np.ones_like(is_left), most)
        if not (line := line[:most]):
            return line, 0
        reach = evidence.units.outcome.expected(np.array([own.explained for own in line]))
        is_needed = np.append(True, reach[:-1] < reach[-1] - _NEGLIGIBLE)
        if not is_spread:  # A few markers are all reported, even if fewer would predict as well.
            strength = evidence.strength[[own.feature for own in line]]
            sizes = strength / np.sqrt(1.001 - strength**2)
            is_needed |= sizes >= _DOMINATED * sizes.max()
        return line, min(int(np.flatnonzero(is_needed)[-1]) + 1, self.max_features)

    def _describe(self, evidence: Evidence, entries: list[Entry], labels: Sequence[str]) -> Details:
        entry_of, is_strong = np.full(len(labels), -1), evidence.q <= self.alpha
        for entry in entries:
            entry_of[[entry.feature, *entry.stands_for]] = entry.feature
        scores = np.linalg.norm(evidence.scores, axis=1)
        columns = {
            "panel_p": Column(adjust(evidence.p, "holm")),
            "panel_q": Column(evidence.q),
            "panel_score": Column(scores),
            "panel_entry": Column(entry_of, "", names_features=True),
        }
        chosen = np.array([entry.feature for entry in entries], dtype=np.int64)
        notes = [
            f"{counted(int(is_strong.sum()), 'feature')} had a q-value of at most {self.alpha:g}. "
            f"The panel's entries stand for {np.count_nonzero(entry_of[is_strong] >= 0):,} of them."
        ]
        noun, beyond = evidence.units.outcome.phrases.noun, ""
        if len(evidence.units.covariates):
            beyond = " beyond the covariates"
            notes.append("The panel was chosen for what it adds to the covariates.")
        reasons = np.where(is_strong, "strong alone", "helpful beside the others")
        return Details(
            columns,
            about_selected={"reason": reasons, "q_value": evidence.q},
            charts=[_scores_chart(scores, chosen, entry_of >= 0, labels)],
            notes=notes,
            substitutes={entry.feature: entry.stands_for for entry in entries},
            why_empty=f"No feature is clearly tied to the {noun}{beyond} (smallest q = "
            f"{evidence.q.min():.2g}), nor are all of them together.",
        )


def _scores_chart(scores: Floats, entries: Ints, stood_for: Bools, labels: Sequence[str]) -> Chart:
    strongest = np.argsort(-scores, kind="stable")
    shown = strongest[(np.arange(len(labels)) < _CHARTED) | np.isin(strongest, entries)]
    kind = np.where(np.isin(shown, entries), 0, np.where(stood_for[shown], 1, 2))
    kinds = (("In the panel", 0), ("Near-duplicate", 5), ("Other", -1))
    series = [
        Series(name, at, scores[shown[at]], "bars", colour=colour)
        for index, (name, colour) in enumerate(kinds)
        if len(at := np.flatnonzero(kind == index))
    ]
    return Chart(
        "evidence",
        "The strongest features",
        "Feature",
        "Decorrelated association",
        series,
        "Each feature's correlation with the outcome, once the variation that many features share "
        "is damped. Some feature is the strongest even in noise.",
        categories=[labels[feature] for feature in shown],
        always_legend=True,
    )
