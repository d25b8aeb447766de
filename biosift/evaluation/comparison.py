"""Several recipes, validated on the same folds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import NormalDist

import numpy as np

from biosift.core.charts import Chart, Series, marker_area
from biosift.core.errors import joined
from biosift.core.estimates import Estimate
from biosift.core.streams import Stream
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.folds import with_covariates
from biosift.evaluation.scoring import SIGNIFICANCE, Performance
from biosift.selectors.base import Selector, model_title
from biosift.selectors.lists import relabel
from biosift.study.design import Design
from biosift.study.resampling import bootstraps

# In points of the primary metric: a wholly stable signature, and twice as many features.
_STABILITY_WORTH, _SIZE_COST = 0.1, 0.015
_PICKS = 100


@dataclass(frozen=True)
class Comparison:
    """`analyses` are by method label. The `skipped` methods do not take this outcome."""

    analyses: Mapping[str, Analysis]
    skipped: Sequence[str] = ()

    @classmethod
    def of(cls, selectors: Mapping[str, Selector], analyses: Sequence[Analysis]) -> "Comparison":
        done = {analysis.selector: analysis for analysis in analyses}
        ran = {label: done[own] for label, own in selectors.items() if own in done}
        return cls(ran, [label for label in selectors if label not in ran])

    @property
    def first(self) -> Analysis:
        return next(iter(self.analyses.values()))

    @property
    def design(self) -> Design:
        return self.first.design

    @cached_property
    def performances(self) -> dict[str, Performance]:
        return {
            relabel(model, analysis.selector, label): performance
            for label, analysis in self.analyses.items()
            for model, performance in analysis.performances.items()
        }

    @cached_property
    def ranked(self) -> dict[str, Performance]:
        """The methods' own validations, most accurate first."""
        own = (
            (name, performance)
            for name, performance in self.performances.items()
            if performance.selections and performance.size is not None and not performance.gain
        )
        return dict(sorted(own, key=lambda item: -round(item[1].accuracy.value, 12)))

    @cached_property
    def differences(self) -> dict[tuple[str, str], list[Estimate]]:
        """In accuracy and the primary metric, for each pair of models, the more accurate first."""
        metrics = self.design.outcome.accuracy, self.design.outcome.primary
        return {
            (first, second): [a.minus(b, metric) for metric in metrics]
            for (first, a), (second, b) in combinations(self.ranked.items(), 2)
        }

    @cached_property
    def contenders(self) -> dict[str, Performance]:
        """The validated models, best first. With covariates, it is what they add that counts."""
        models = {n: self.performances.get(with_covariates(n), p) for n, p in self.ranked.items()}
        held = [
            name
            for name in models
            if models[name].verdict == self.ranked[name].verdict == "validated"
        ]
        return {
            name: models[name]
            for name in sorted(held, key=lambda n: -round(models[n].primary.value, 9))
        }

    @cached_property
    def recommended(self) -> str:
        """Of the models about as accurate as the best, the one whose signature serves best.

        None, unless the best beats chance also as the best of so many.
        """
        if not self.contenders:
            return ""
        best, own = next(iter(self.contenders.values())), [self.ranked[n] for n in self.contenders]
        p = min(min(NormalDist().cdf(-model.significance), model.permutation_p) for model in own)
        if p * len(self.ranked) > SIGNIFICANCE and len(own) < len(self.ranked):
            return ""

        def merit(name: str) -> float:
            model = self.ranked[name]
            steadiness = _STABILITY_WORTH * np.nan_to_num(model.stability.nogueira)
            return (
                self.contenders[name].primary.value
                + steadiness
                - _SIZE_COST * np.log2(model.size or 1)
            )

        metric = best.outcome.primary
        close = [n for n, model in self.contenders.items() if best.minus(model, metric).low <= 0]
        return max(close, key=merit)

    @property
    def leading(self) -> Analysis:
        """That of the recommended model, or else of the most accurate one."""
        name = self.recommended or next(iter(self.ranked), "")
        owners = (
            a
            for label, a in self.analyses.items()
            for m in a.performances
            if relabel(m, a.selector, label) == name
        )
        return next(owners, self.first)

    @cached_property
    def picked_best(self) -> float:
        """The primary metric of the best model, measured on samples that did not pick it."""
        outcome = self.design.outcome
        scores = np.nan_to_num([own.scores.raw for own in self.ranked.values()])
        results = []
        for counts in bootstraps(self.design.cohort.grouped, Stream(0).generator(), _PICKS):
            picking, judging = outcome.take(counts > 0), outcome.take(counts == 0)
            best = np.argmax([picking.rate(own[..., counts > 0]) for own in scores])
            results.append(judging.rate(scores[best][..., counts == 0]))
        return float(np.nanmean(results))

    def gaps(self, model: str) -> dict[str, Estimate]:
        """How far each less accurate model is behind this one."""
        return {other: own[0] for (name, other), own in self.differences.items() if name == model}

    @cached_property
    def overlap(self) -> list[tuple[tuple[bool, ...], int]]:
        """How many features each combination of methods, and no other, chose. Largest first."""
        table = np.array([analysis.fitted.mask for analysis in self.analyses.values()]).T
        counts = Counter(map(tuple, table[table.any(axis=1)].tolist()))
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    def charts(self) -> Iterator[Chart]:
        scored = {
            model_title(n): p.scores
            for n, p in self.ranked.items()
            if p.size and not p.scores.unscored.all()
        }
        yield from self.design.outcome.overview_charts(scored, refitted=True)
        placed = {n: p for n, p in self.ranked.items() if not np.isnan(p.stability.nogueira)}
        points = [
            Series(
                f"{model_title(name)}: {own.size:,}", [own.stability.nogueira],
                [own.accuracy.value], "points", area=marker_area(own.size or 0),
            )
            for name, own in placed.items()
        ]  # fmt: skip
        caption = "Top right is best. Markers grow with the signature's size, given in the legend."
        if unplaced := [name for name in self.ranked if name not in placed]:
            caption += f" Stability is undefined for {joined(map(model_title, unplaced))}."
        accuracy = self.design.outcome.accuracy.phrase.partition(" ")[2]
        if points:
            yield Chart(
                "accuracy_stability", "Accuracy against stability", "Stability",
                f"Held-out {accuracy}", points, caption, always_legend=True,
            )  # fmt: skip
        if gaps := self.gaps(best := next(iter(self.ranked), "")):
            gap, high, low = -np.array([own.numbers for own in gaps.values()]).T
            yield Chart(
                "differences", f"Each model minus {model_title(best)}", "Model",
                f"Difference in {accuracy}",
                [Series("Difference", range(len(gap)), gap, "points", low=low, high=high)],
                "Paired by fold, with 95% intervals that allow for overlapping training sets. An "
                "interval that crosses 0 shows no clear difference.",
                categories=list(map(model_title, gaps)), y_mark=0,
            )  # fmt: skip
