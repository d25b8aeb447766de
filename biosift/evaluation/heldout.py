"""One model's held-out scores, and the figures and verdict that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, ratio
from biosift.stats import effects, stability
from biosift.stats.intervals import auc_variance, effective_size, score_interval

# Folds share training samples, so their scores are not independent: on shuffled labels their
# mean varies up to this many times more than independent ones would.
DEPENDENCE = 2.0
# Where a signal is just detectable, some studies find it in every fold and others in none.
# That adds up to this much to the factor, at so many standard errors above chance.
SELECTION_LUCK, LUCKIEST_AT = 1.25, 3.0
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class FoldScores:
    """What one fold selected, and its held-out samples' scores; None if it has no model.

    `centred` is the raw score less the training samples' mean, comparable between folds.
    """

    features: Ints
    scores: Floats | None = None
    says_case: Bools | None = None
    centred: Floats | None = None


@dataclass(frozen=True)
class HeldOut:
    """Every figure is a mean over folds, in which a fold without a model scores 0.5."""

    by_fold: Sequence[FoldScores]
    folds: Ints
    case: Bools
    subjects: Ints
    feature_count: int
    permuted_aucs: Floats | None = None

    def per_sample(self, field: str) -> Floats:
        """A field of FoldScores in the samples' order; NaN where a fold has no model."""
        values = np.full(len(self.case), np.nan)
        for fold, result in enumerate(self.by_fold):
            if result.scores is not None:
                values[self.folds == fold] = getattr(result, field)
        return values

    @cached_property
    def _fold_figures(self) -> Floats:
        """AUC, sensitivity and specificity, (3, folds)."""
        figures = np.full((3, len(self.by_fold)), 0.5)
        for fold, result in enumerate(self.by_fold):
            if result.centred is not None and result.says_case is not None:
                case, said = self.case[self.folds == fold], result.says_case
                auc = effects.auc(result.centred, case)
                figures[:, fold] = auc, said[case].mean(), 1 - said[~case].mean()
        return figures

    @property
    def fold_aucs(self) -> Floats:
        return self._fold_figures[0]

    @property
    def fold_accuracies(self) -> Floats:
        return self._fold_figures[1:].mean(axis=0)

    @property
    def auc(self) -> float:
        return float(self.fold_aucs.mean())

    @property
    def share_within_subjects(self) -> float:
        """Of the AUC's case-control comparisons. In them, the subject's own level cancels."""
        folds = (self.folds == fold for fold in range(len(self.by_fold)))
        sides = ((self.subjects[f & self.case], self.subjects[f & ~self.case]) for f in folds)
        return float(np.mean([np.equal.outer(*pair).mean() for pair in sides]))

    @property
    def selections(self) -> list[Ints]:
        return [result.features for result in self.by_fold]

    @cached_property
    def auc_interval(self) -> tuple[float, float]:
        """The lower bound rests on the folds with a model: the others are 0.5 for certain."""
        modelled = [f for f, result in enumerate(self.by_fold) if result.scores is not None]
        high = self._interval(range(len(self.by_fold)))[1]
        if not modelled:
            return 0.5, high
        share = len(modelled) / len(self.by_fold)
        return 0.5 + share * (self._interval(modelled)[0] - 0.5), high

    def _interval(self, folds: Sequence[int]) -> tuple[float, float]:
        sizes = [
            [effective_size(self.subjects[(self.folds == f) & (self.case == c)]) for c in (1, 0)]
            for f in folds
        ]

        def independent(auc: Floats) -> Floats:
            return np.sum([auc_variance(auc, *pair) for pair in sizes], axis=0) / len(folds) ** 2

        def variance(auc: Floats) -> Floats:
            signal = np.maximum(auc - 0.5, 0) / np.sqrt(independent(np.array(0.5))) / LUCKIEST_AT
            return (DEPENDENCE + SELECTION_LUCK * signal * np.exp(1 - signal)) * independent(auc)

        return score_interval(float(self.fold_aucs[list(folds)].mean()), variance)

    @property
    def permutation_p(self) -> float:
        if self.permuted_aucs is None:
            return np.nan
        as_good = np.count_nonzero(self.permuted_aucs >= self.auc - 1e-12)
        return (as_good + 1) / (len(self.permuted_aucs) + 1)

    @property
    def beats_chance(self) -> bool:
        """The exact test decides, if it has enough permutations to reach significance."""
        if self.permuted_aucs is not None and len(self.permuted_aucs) + 1 >= 1 / SIGNIFICANCE:
            return self.permutation_p <= SIGNIFICANCE and self.auc > 0.5
        return self.auc_interval[0] > 0.5

    def figures(self) -> dict[str, float]:
        """The held-out columns of performance.tsv."""
        auc, sensitivity, specificity = self._fold_figures.mean(axis=1)
        accuracy, cases = (sensitivity + specificity) / 2, self.case.mean()
        found, cleared = sensitivity * cases, specificity * (1 - cases)
        lustgarten = stability.lustgarten(self.selections, self.feature_count)
        values = (
            accuracy,
            auc,
            *self.auc_interval,
            sensitivity,
            specificity,
            float(ratio(found, found + (1 - specificity) * (1 - cases), np.nan)),
            float(ratio(cleared, cleared + (1 - sensitivity) * cases, np.nan)),
            stability.nogueira(self.selections, self.feature_count),
            lustgarten,
            stability.tradeoff(accuracy, lustgarten),
            sum(result.scores is None for result in self.by_fold),
            self.permutation_p,
        )
        return dict(zip(HELD_OUT_COLUMNS, values, strict=True))


HELD_OUT_COLUMNS = (
    "heldout_balanced_accuracy",
    "heldout_auc",
    "heldout_auc_low",
    "heldout_auc_high",
    "heldout_sensitivity",
    "heldout_specificity",
    "heldout_ppv",
    "heldout_npv",
    "stability_nogueira",
    "stability_lustgarten",
    "tradeoff",
    "empty_folds",
    "permutation_p",
)


def verdict(is_empty: bool, held_out: HeldOut | None) -> str:
    if is_empty:
        return "empty"
    if held_out is None:
        return "unchecked"
    return "validated" if held_out.beats_chance else "not_validated"
