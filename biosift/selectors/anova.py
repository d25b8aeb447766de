"""One test per feature, the univariate screen of Kirpich et al. 2018.

doi:10.1371/journal.pone.0197910.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, compress
from typing import Any, ClassVar

import numpy as np

from biosift.core.arrays import Bools, Floats
from biosift.core.cautions import GRAVE, Caution
from biosift.core.charts import Chart, Series
from biosift.core.errors import InputError, counted, listing
from biosift.core.naming import named
from biosift.core.options import option
from biosift.core.streams import Stream
from biosift.models.path import fit_ridge, list_emphasis
from biosift.outcomes.base import CONTINUOUS, EVERY_KIND, MORE_CLASSES, SURVIVAL, Kinds
from biosift.outcomes.classes import Classes
from biosift.selectors.base import Column, Details, Selection, Selector, Signature
from biosift.stats.linear_tests import TestResult, linear_test, welch_test
from biosift.stats.multiplicity import ADJUSTMENTS, adjust
from biosift.stats.rank_tests import rank_sum_test, signed_rank_test
from biosift.stats.ranks import places
from biosift.study.cohort import Cohort
from biosift.study.tables import MOST_SAMPLES
from biosift.study.units import (
    UNPAIRED,
    adjusted_test,
    averaged,
    refuse_aliased_class,
    robust_p,
    strata,
)

TESTS = {
    "auto": "Automatic: allows for uneven classes, gaps and pairs",
    "anova": "Classical F test of a linear model, or Cox's test",
    "welch": "Welch's test",
    "mann-whitney": "Mann-Whitney or Kruskal-Wallis test",
    "paired-t": "Paired t test",
    "wilcoxon": "Wilcoxon signed-rank test",
}
_PAIRED_TESTS = ("paired-t", "wilcoxon")
_HISTOGRAM_BINS, _PAIRWISE = 20, 0.05
_BY_KIND = {
    MORE_CLASSES: "Each two classes were then compared, with Holm's correction.",
    CONTINUOUS: "The test was of each feature's slope on the outcome.",
    SURVIVAL: "The classical test was Cox's likelihood ratio, with Efron's rule for ties.",
}
_CLEAR_MISS = 3  # Times the threshold.
_AUTO = (
    "by an F test of their measured values, with the ratio of the classes' variances moderated "
    "across features (doi:10.48550/arXiv.2303.02887), and by Fisher's test of their detection"
)


@dataclass(frozen=True, kw_only=True)
class Anova(Selector):
    name: ClassVar[str] = "anova"
    references: ClassVar[tuple[str, ...]] = ("kirpich", "benjamini")
    least_subjects: ClassVar[int] = 2
    outcomes: ClassVar[Kinds] = EVERY_KIND
    most_samples: ClassVar[int] = MOST_SAMPLES

    test: str = option(
        "auto",
        "Test",
        "The first two adjust for covariates. The paired tests need a subject column.",
        choices=TESTS,
    )
    adjustment: str = option("bh", "Correction for multiple tests", choices=ADJUSTMENTS)
    fdr: float = option(
        0.05, "Threshold", "On the corrected p-value, or on the raw one without.", bounds=(0, 1)
    )

    @property
    def adjusts_for_covariates(self) -> bool:
        return self.test in ("auto", "anova")

    @property
    def ignores_gaps(self) -> bool:
        return self.test != "auto"

    def description(self) -> str:
        correction = "no correction"
        if self.adjustment != "none":
            correction = f"the {ADJUSTMENTS[self.adjustment]} correction"
        test = _AUTO if self.test == "auto" else f"on their measured values ({TESTS[self.test]})"
        return f"Features were tested {test} and kept at p <= {self.fdr:g} after {correction}."

    def design_text(self, cohort: Cohort) -> str:
        units, sentences = averaged(cohort, cohort.values[:0]), []
        if units.size < cohort.size:
            sentences.append("A subject's replicates were averaged first.")
        if self.adjusts_for_covariates and (strata(units) != UNPAIRED).any():
            role = "a random effect" if self.test == "auto" else "blocks"
            sentences.append(f"Subjects seen with several outcomes were {role}.")
        sentences += [_BY_KIND.get(cohort.outcome.kind, "")]
        sentences.append("Ridge regression on the selection gave the predictions.")
        return " ".join(filter(None, sentences))

    def cautions(self, cohort: Cohort, selection: Selection) -> Iterator[Caution]:
        if self.test != "auto" and selection.mask.any():
            units = averaged(cohort, cohort.measured_values)
            if not self.adjusts_for_covariates:
                units = replace(units, covariates=units.covariates[:0])
            robust = adjust(robust_p(units), self.adjustment)[selection.mask]
            if 2 * (lost := np.count_nonzero(robust > _CLEAR_MISS * self.fdr)) > len(robust):
                yield GRAVE.caution(
                    "test_assumptions",
                    "Most of the selection rests on this test's assumptions.",
                    f"{lost:,} of {len(robust):,} features clearly fail one that allows for "
                    f"uneven variances and skew. Use {named('test', 'auto')}.",
                    "test",
                )

    def as_published(self) -> "Anova":
        return replace(self, test="anova") if self.test == "auto" else self

    def check(self, cohort: Cohort) -> None:
        units = averaged(cohort, cohort.values[:0])
        if not (cohort.outcome.is_categorical or self.adjusts_for_covariates):
            raise InputError(
                f"{named('test', self.test)} compares classes, and this is {cohort.outcome.kind}.",
                f"Use {named('test', 'auto')}.",
            )
        if self.test in _PAIRED_TESTS:
            if len(cohort.outcome.contrasts) > 1:
                raise InputError(
                    f"{named('test', self.test)} compares two classes.",
                    f"Choose them with {named('case')} and {named('control')}, or use "
                    f"{named('test', 'auto')}, which pairs more too.",
                )
            if np.count_nonzero(strata(units) != UNPAIRED) < 4:
                raise InputError(
                    f"{named('test', self.test)} needs at least two subjects with a sample in "
                    "both classes.",
                    f"Name their column with {named('subject')}, or choose an unpaired test.",
                )
        elif self.adjusts_for_covariates:
            refuse_aliased_class(cohort)

    def run_test(self, cohort: Cohort) -> TestResult:
        units = averaged(cohort, cohort.measured_values)
        if self.adjusts_for_covariates:
            result = adjusted_test(units)
            return replace(result, p=robust_p(units)) if self.test == "auto" else result
        if self.test not in _PAIRED_TESTS:
            unpaired = welch_test if self.test == "welch" else rank_sum_test
            return unpaired(units.values, units.outcome.codes)
        paired = strata(units) != UNPAIRED
        if not paired.any():  # A fold may hold every pair out.
            return TestResult(*np.full((2, len(units.values)), np.nan))
        values = units.values[:, paired]
        if self.test == "wilcoxon":
            return signed_rank_test(values[:, 1::2] - values[:, ::2])
        return linear_test(values, units.outcome.contrasts[:, paired], strata=strata(units)[paired])

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        result = self.run_test(cohort)
        adjusted = adjust(result.p, self.adjustment)
        selected = adjusted <= self.fdr
        model = None
        if count := int(selected.sum()):
            model = fit_ridge(cohort.values[selected], cohort.outcome.loss, list_emphasis(count))
        return Selection(
            {self.key: Signature(np.flatnonzero(selected), model)},
            places(result.p),
            partial(self._describe, cohort, result, adjusted, selected),
        )

    def _differing(self, cohort: Cohort) -> list[str]:
        """For each feature, the pairs of classes that differ, as 'higher>lower|...'."""
        codes, names, tests = cohort.outcome.codes, cohort.outcome.names, {}
        plain = replace(self, test="anova") if self.test == "auto" else self
        for low, high in combinations(range(len(names)) if len(cohort.values) else (), 2):
            two = cohort.samples((codes == low) | (codes == high))
            two = replace(two, outcome=Classes("", (two.outcome.codes == high).astype(int)))
            tests[names[low], names[high]] = plain.run_test(two)
        return [
            "|".join(
                ">".join(pair[:: -1 if test.difference[at] > 0 else 1])
                for (pair, test), p in zip(
                    tests.items(),
                    adjust(np.array([t.p[at] for t in tests.values()]), "holm"),
                    strict=True,
                )
                if p <= _PAIRWISE
            )
            for at in range(len(cohort.values))
        ]

    def _describe(
        self,
        cohort: Cohort,
        result: TestResult,
        adjusted: Floats,
        selected: Bools,
        labels: Sequence[str],
    ) -> Details:
        units = averaged(cohort, cohort.measured_values)
        effects = units.outcome.effects(units.values)[0]
        columns = {
            "anova_p": Column(result.p),
            "anova_fdr": Column(adjusted),
            "anova_dif": Column(result.difference),
            "anova_effect": Column(effects),
        }
        about: dict[str, Any] = {"q_value": adjust(result.p)}
        if cohort.outcome.kind == MORE_CLASSES:
            about["differing_classes"] = np.full(len(labels), "", dtype=object)
            about["differing_classes"][selected] = self._differing(
                cohort.features(np.flatnonzero(selected))
            )
            columns["anova_pairs"] = Column(about["differing_classes"], "")
        notes = []
        if len(cohort.covariates) and not self.adjusts_for_covariates:
            notes.append(
                f"{named('test', self.test)} does not adjust for covariates; "
                f"{named('test', 'auto')} does."
            )
        paired = strata(units) != UNPAIRED
        if self.test in _PAIRED_TESTS and not paired.all():
            notes.append(f"The paired test leaves out {(~paired).sum()} unpaired subjects.")
        if self.test in ("welch", "mann-whitney") and paired.any():
            notes.append(
                f"{named('test', self.test)} ignores the pairing; {named('test', 'auto')} uses it."
            )
        if untested := list(compress(labels, np.isnan(result.p))):
            count = counted(len(untested), "feature")
            notes.append(f"Too few measured values to test {count}: {listing(untested)}.")
        why_empty = "No feature has enough measured values to be tested."
        if len(untested) < len(labels):
            why_empty = (
                f"The smallest corrected p-value is {np.nanmin(adjusted):.2g}, above the "
                f"threshold of {self.fdr:g}."
            )
        charts = [
            _volcano(result, cohort.outcome.phrases.difference, selected, labels),
            _histogram(result.p),
        ]
        return Details(
            columns, charts=charts, notes=notes, why_empty=why_empty, about_selected=about
        )


def _volcano(result: TestResult, difference: str, selected: Bools, labels: Sequence[str]) -> Chart:
    p, effects = result.p, result.difference
    height, names = -np.log10(np.maximum(p, 1e-300)), np.array(labels, dtype=object)
    groups = (("Not selected", ~selected & ~np.isnan(p), -1), ("Selected", selected, 1))
    return Chart(
        "volcano",
        "Volcano plot",
        difference,
        "-log10 of the raw p-value",
        [
            Series(name, effects[rows], height[rows], "points", names[rows].tolist(), colour=colour)
            for name, rows, colour in groups
        ],
        "Each point is a feature. On logged intensities, the difference is a log fold change.",
    )


def _histogram(p: Floats) -> Chart:
    counts, edges = np.histogram(p[~np.isnan(p)], _HISTOGRAM_BINS, (0, 1))
    return Chart(
        "p_values",
        "Distribution of the raw p-values",
        "p-value",
        "Features",
        [Series("Features", (edges[1:] + edges[:-1]) / 2, counts, "bars")],
        "Noise alone is level with the dashed line. Real differences add a peak on the left.",
        y_mark=counts.mean(),
    )
