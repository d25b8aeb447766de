"""biosigner: backward selection of the features that a classifier significantly relies on.

Rinaudo et al. 2016, doi:10.3389/fmolb.2016.00026.
"""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from biosift.core import progress
from biosift.core.arrays import Floats, Ints, take_rows
from biosift.core.options import option
from biosift.core.parallel import in_threads
from biosift.core.streams import Stream
from biosift.models.base import Fits, Shuffle, everyone, mean_accuracy
from biosift.selectors.base import CLASSIFIERS, Column, Details, Selection, Signature
from biosift.selectors.pls_quality import pls_quality
from biosift.selectors.wrapping import Wrapper, consensus, final_signature, median_ranks
from biosift.study.cohort import Cohort
from biosift.study.resampling import bootstraps

TIERS = "SABCDE"
TIER_COLUMNS = {"plsda": "biosign_plsda", "randomforest": "biosign_forest", "svm": "biosign_svm"}
_SMALL_CLASS = 10
_MANY_SAMPLES, _MANY_FEATURES, _LEAST_BOOTSTRAPS = 500, 100, 20


@dataclass(frozen=True)
class _Rounds:
    """One classifier's rounds. tiers index TIERS; accuracies has one entry per round."""

    tiers: Ints
    rank: Ints
    accuracies: list[float]

    def up_to(self, tier: str) -> Ints:
        return np.flatnonzero(self.tiers < len(tier))


@dataclass(frozen=True, kw_only=True)
class Biosigner(Wrapper):
    name: ClassVar[str] = "biosigner"
    references: ClassVar[tuple[str, ...]] = ("rinaudo",)

    alpha: float = option(
        0.05,
        "Significance threshold",
        "Features count when shuffling them fails to lower accuracy in at most this share of "
        "the bootstraps.",
        bounds=(0, 1),
    )
    tier: str = option(
        "S",
        "Tiers in the signature",
        "S passed every round. A passed all but the last.",
        choices={"S": "S", "SA": "S and A"},
    )
    shuffles: int = option(
        1, "Shuffles per bootstrap", "More make the test of significance steadier.", bounds=(1, 100)
    )
    fixed_ranks: bool = option(
        False, "Rank with one model", "Rank features on all samples, not in each bootstrap."
    )

    def description(self) -> str:
        return (
            f"Features were selected with the biosigner algorithm around {self.classifier_text()}"
            f" (up to {self.bootstraps} bootstraps, significance threshold {self.alpha:g}, tier "
            f"{'+'.join(self.tier)})."
        )

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        with progress.bar("Selecting", len(self.chosen) * len(cohort.values)) as advance:

            def run(name: str) -> tuple[_Rounds, Signature]:
                rounds = self._eliminate(name, cohort, stream / name, advance)
                return rounds, self._model(name, cohort, rounds, self.tier, stream)

            runs, signatures = zip(*in_threads(run, self.chosen), strict=True)
        best_tier = np.min([rounds.tiers for rounds in runs], axis=0)
        return Selection(
            dict(zip(self.model_names, signatures, strict=True)),
            consensus([rounds.rank for rounds in runs], best_tier),
            partial(self._describe, cohort, stream, dict(zip(self.chosen, runs, strict=True))),
        )

    def _eliminate(
        self, name: str, cohort: Cohort, stream: Stream, advance: Callable[[int], object]
    ) -> _Rounds:
        rng = stream.generator()
        remaining = np.arange(len(cohort.values))
        times_significant, rank = np.zeros((2, len(remaining)), dtype=np.int64)
        accuracies = []
        while len(remaining):
            values = take_rows(cohort.values, remaining)
            fits, accuracy = self._bootstrap(name, values, cohort, rng)
            accuracies.append(accuracy)
            importances = fits.importances
            if self.fixed_ranks:
                fit = self.classifier(name)
                importances = fit(values, cohort.case, everyone(cohort.size), rng).importances
            median, order = median_ranks(importances)
            rank[remaining[order]] = np.arange(1, len(order) + 1)
            shuffles = [
                Shuffle.draw(rng, self.bootstraps_of(values.shape), values.shape)
                for _ in range(self.shuffles)
            ]
            significant = count_significant(fits, order, median, shuffles, self.alpha)
            times_significant[remaining[order[:significant]]] += 1
            if significant == len(remaining):
                break
            kept = significant or len(remaining) // 2
            advance(len(remaining) - kept)
            remaining = np.sort(remaining[order[:kept]])
        advance(len(remaining))
        return _Rounds(assign_tiers(times_significant, remaining), rank, accuracies)

    def bootstraps_of(self, shape: tuple[int, ...]) -> int:
        """A large cohort's early rounds only thin the field, and their ranking settles sooner."""
        if shape[0] > _MANY_FEATURES and shape[1] > _MANY_SAMPLES:
            return min(self.bootstraps, max(self.bootstraps * 2 // 5, _LEAST_BOOTSTRAPS))
        return self.bootstraps

    def _bootstrap(
        self, name: str, values: Floats, cohort: Cohort, rng: np.random.Generator
    ) -> tuple[Fits, float]:
        counts = bootstraps(cohort, rng, self.bootstraps_of(values.shape))
        fits = self.classifier(name, values.shape)(values, cohort.case, counts, rng)
        return fits, mean_accuracy(fits, cohort.case, counts)

    def _model(
        self, name: str, cohort: Cohort, rounds: _Rounds, tier: str, stream: Stream
    ) -> Signature:
        fit = self.classifier(name)
        return final_signature(fit, cohort, rounds.up_to(tier), stream / name / tier)

    def _apparent(
        self, cohort: Cohort, stream: Stream, name: str, rounds: _Rounds
    ) -> dict[str, float]:
        s, sa = rounds.up_to("S"), rounds.up_to("SA")
        accuracy_s = accuracy_sa = rounds.accuracies[-1] if len(s) else np.nan
        if len(sa) > len(s):
            rng = (stream / name / "apparent").generator()
            accuracy_sa = self._bootstrap(name, cohort.values[sa], cohort, rng)[1]
        figures = {
            "apparent_accuracy_full": rounds.accuracies[0],
            "apparent_accuracy_sa": accuracy_sa,
            "apparent_accuracy_s": accuracy_s,
        }
        if name == "plsda":
            figures |= pls_quality(cohort, rounds.up_to(self.tier), stream)
        return figures

    def _describe(
        self, cohort: Cohort, stream: Stream, runs: dict[str, _Rounds], labels: Sequence[str]
    ) -> Details:
        letters = np.array(list(TIERS))
        columns = {TIER_COLUMNS[n]: Column(letters[o.tiers], "E") for n, o in runs.items()}
        chosen_by = np.full(len(labels), "", dtype=object)
        for name, rounds in runs.items():
            for feature in rounds.up_to(self.tier):
                chosen_by[feature] += f"|{name}" if chosen_by[feature] else name
        columns[f"tier_{self.tier}"] = Column(chosen_by, "")

        other = "SA" if self.tier == "S" else "S"
        alternatives = {
            f"{self.key}_{name}_{other.lower()}": self._model(name, cohort, rounds, other, stream)
            for name, rounds in runs.items()
        }
        figures = in_threads(lambda pair: self._apparent(cohort, stream, *pair), runs.items())
        why_empty = "No classifier lost accuracy reliably when its best features were shuffled."
        if cohort.fewest_subjects < _SMALL_CLASS:
            why_empty = (
                f"The study is too small for biosigner, whose test needs about {_SMALL_CLASS} "
                "subjects per class. Use the anova or panel method."
            )
        by_model = dict(zip(self.model_names, figures, strict=True))
        tiers = {CLASSIFIERS[name]: letters[rounds.tiers] for name, rounds in runs.items()}
        return Details(columns, by_model, alternatives, tiers=tiers, why_empty=why_empty)


def count_significant(
    fits: Fits, order: Ints, median: Floats, shuffles: Sequence[Shuffle], alpha: float
) -> int:
    """How many of the best features to keep: up to the worst rank that is significant."""
    hits = fits.hits().tolist()
    trials = [fits.shuffled_hits(order, shuffle) for shuffle in shuffles]
    allowed = alpha * len(hits) * len(trials) + 1e-9
    # Features with the same median share a rank, so they are shuffled and kept together.
    cuts = np.unique(median[order], return_index=True)[1].tolist()

    def is_redundant(intact: int) -> bool:
        failures = 0
        for trial in trials:
            for before, after in zip(hits, trial(intact), strict=True):
                failures += after >= before
                if failures > allowed:
                    return True
        return False

    if is_redundant(0):
        return 0
    return int([*cuts, len(order)][bisect.bisect_left(cuts, True, lo=1, key=is_redundant)])


def assign_tiers(times_significant: Ints, signature: Ints) -> Ints:
    """Indices into TIERS: the highest count outside the signature is A, the next B, and so on."""
    counts = times_significant.copy()
    counts[signature] = 0
    tiers = np.full(len(counts), TIERS.index("E"))
    for tier, count in zip(range(1, TIERS.index("E")), np.unique(counts)[::-1], strict=False):
        if count:
            tiers[counts == count] = tier
    tiers[signature] = 0
    return tiers
