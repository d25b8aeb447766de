"""Classes: two, of which one is the case, or more."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.charts import Box, Chart, Series
from biosift.core.errors import InputError, counted, joined, quote
from biosift.core.estimates import UNKNOWN, Estimate, Metric
from biosift.core.naming import named
from biosift.models.losses import Logistic, Loss, Multinomial
from biosift.outcomes import class_charts, class_scores
from biosift.outcomes.base import (
    MORE_CLASSES,
    PROBABILITY,
    TWO_CLASSES,
    Column,
    Outcome,
    Phrases,
    Scores,
)
from biosift.outcomes.class_scores import ACCURACY, AUC, balanced, share_right
from biosift.outcomes.saved import SavedClasses
from biosift.stats import effects
from biosift.stats.ordering import Ordering
from biosift.stats.ranks import places


@dataclass(frozen=True)
class Categorical(Outcome):
    """levels: those of the column that make up each code. Of two, the control comes first."""

    levels: Sequence[tuple[str, ...]] = (("control",), ("case",))

    is_categorical = True
    primary = AUC

    @property
    def names(self) -> list[str]:
        return ["+".join(levels) for levels in self.levels]

    @property
    def cells(self) -> dict[str, Column]:
        return {self.column: np.take(self.names, self.codes)}

    def refuse_small(self, subjects: Ints, least: int, hint: str) -> None:
        noun = "subject" if len(np.unique(subjects)) < len(subjects) else "sample"
        for name, size in zip(self.names, self.subjects_per_stratum(subjects), strict=True):
            if size < least:
                other = ", or use the anova method, which needs 2" if size >= 2 else ""
                sides = f"{named('case')} and {named('control')}"
                two = f"Or choose two of {self.phrases.description} with {sides}. "
                two *= len(self.levels) > 2
                raise InputError(
                    f"In sampleMetadata, class {quote(name)} of {quote(self.column)} has "
                    f"{counted(size, noun)}, and at least {least} are needed.",
                    f"Add samples or merge classes{other}. {two}{hint}".strip(),
                )

    @property
    def contrasts(self) -> Floats:
        return (self.codes == np.arange(1, len(self.levels))[:, None]).astype(float)

    def effects(self, values: Floats) -> tuple[Floats, Floats]:
        means = effects.class_moments(values, self.codes)[1]
        return effects.effect_sizes(values, self.codes), effects.class_difference(means)

    def ordering(self, scores: Scores, *, refitted: bool) -> Ordering:
        return class_scores.ordering(scores, refitted=refitted)

    def point_values(self, scores: Scores) -> dict[Metric, float]:
        shares = [share_right(scores, scores.truth == code) for code in np.unique(scores.truth)]
        area = self.ordering(scores, refitted=False).value
        return {self.accuracy: balanced(shares).value, AUC: area}

    def confusion(self, scores: Scores) -> dict[str, dict[str, int]]:
        return {
            truth: {
                f"predicted_{role}": int(sum((scores.truth == code) & (scores.calls == call)))
                for call, role in enumerate(self.roles)
            }
            for code, truth in enumerate(self.names)
        }

    def feature_chart(self, box: Box, unit: str) -> Chart:
        return class_charts.box_chart(box, self.codes, self.names, unit)

    @property
    def saved(self) -> SavedClasses:
        return SavedClasses(self.column, list(map(list, self.levels)))

    @property
    def _sizes(self) -> list[str]:
        return [
            counted(size, "sample")
            for size in np.bincount(self.codes[self.codes >= 0], minlength=len(self.levels))
        ]


@dataclass(frozen=True)
class Classes(Categorical):
    kind = TWO_CLASSES

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return class_scores.METRICS

    @property
    def roles(self) -> list[str]:
        return ["control", "case"]

    @property
    def loss(self) -> Loss:
        return Logistic(self.codes.astype(float))

    def directions(self, values: Floats, measured: Floats, shifts: Floats) -> dict[str, Any]:
        means, areas = effects.class_moments(measured, self.codes)[1], self.apparent(values)
        is_up = np.where(areas == 0.5, means[:, 1] > means[:, 0], areas > 0.5)
        highest = np.where(np.isnan(shifts), is_up, shifts > 0).astype(int)
        words = np.take(["down", "up"], highest)
        return {"direction": words, "highest_in": np.take(self.names, highest)}

    def apparent(self, values: Floats) -> Floats:
        return effects.auc(values, self.codes == 1)

    def expected(self, explained: Floats) -> Floats:
        from scipy.special import ndtr

        share = self.codes.mean()
        return ndtr(np.sqrt(explained / (1 - explained) / (2 * share * (1 - share))))

    def measure(self, scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
        return class_scores.two_class_figures(scores, self.ordering(scores, refitted=refitted))

    def predictions(self, scores: Scores) -> dict[str, Column]:
        columns = {"score": scores.shown, "prediction": self._named(scores.calls, self.names)}
        if scores.scale == PROBABILITY:
            return columns
        said = self.probabilities(scores)
        return columns | {"probability": scores.raw * np.nan if said is None else said}

    def probabilities(self, scores: Scores) -> Floats | None:
        return class_scores.probabilities(scores)

    def calibration(self, scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
        if len(np.unique(scores.truth)) < 2 or (said := self.probabilities(scores)) is None:
            return dict.fromkeys(class_scores.CALIBRATION, UNKNOWN)
        factors = self.ordering(scores, refitted=refitted).factors
        return class_scores.calibration_figures(scores, said, factors)

    def rule(self, cutoff: float, scale: str) -> str:
        return f"Score: {scale}. Above {cutoff:z.3g}, it predicts {self.names[1]}."

    def tally(self, scores: Scores) -> dict[str, int]:
        return {"cases": int(sum(scores.truth == 1)), "controls": int(sum(scores.truth == 0))}

    def describe_predictions(self, scores: Scores) -> str:
        (control, case), cases = self.names, counted(sum(scores.calls == 1), "sample")
        return f"{the_case(case)} for {cases} and {control} for {sum(scores.calls == 0):,}"

    def overview_charts(self, models: Mapping[str, Scores], *, refitted: bool) -> Iterator[Chart]:
        if models:
            yield class_charts.roc_chart(models, refitted=refitted)
            yield from class_charts.probability_charts(models, refitted=refitted)

    def score_chart(self, scores: Scores, samples: Sequence[str]) -> Chart:
        place, ids = places(scores.raw), np.array(samples, dtype=object)
        series = [
            Series(name, place[own], scores.shown[own], "points", ids[own].tolist())
            for code, name in enumerate(self.names)
            for own in [scores.truth == code]
        ]
        caption = "Colours are the true classes."
        caption += " Samples above the line are predicted as cases." * (not scores.is_withheld)
        across, line = "Samples, in order of score", float(scores.cutoff)
        return Chart(
            "",
            "Scores",
            across,
            scores.scale,
            series,
            caption,
            y_mark=None if scores.is_withheld else line,
        )

    @property
    def columns(self) -> dict[str, str]:
        return {"case": self.names[1], "control": self.names[0]}

    @property
    def phrases(self) -> Phrases:
        names, sizes = self.names, self._sizes
        return Phrases(
            f"{names[1]} (case, {sizes[1]}) against {names[0]} (control, {sizes[0]})",
            f"to tell {the_case(names[1])} from {names[0]}",
            "Hedges' g, case minus control",
            "Case minus control",
            "class",
            "log-odds of the case",
        )


@dataclass(frozen=True)
class ManyClasses(Categorical):
    kind = MORE_CLASSES

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return replace(ACCURACY, chance=1 / len(self.levels)), AUC

    @property
    def score_shape(self) -> tuple[int, ...]:
        return (len(self.levels),)

    @property
    def targets(self) -> Floats:
        return (self.codes == np.c_[: len(self.levels)]).astype(float)

    @property
    def loss(self) -> Loss:
        return Multinomial(self.codes, self.targets.mean(axis=1))

    def directions(self, values: Floats, measured: Floats, shifts: Floats) -> dict[str, Any]:
        means = effects.class_moments(measured, self.codes)[1]
        highest = np.nan_to_num(means, nan=-np.inf).argmax(axis=1)
        return {"direction": np.full(len(means), "NA"), "highest_in": np.take(self.names, highest)}

    def apparent(self, values: Floats) -> Floats:
        return np.full(len(values), np.nan)

    def rate(self, raw: Floats) -> float:
        alone = np.arange(len(self.codes))
        return self.ordering(Scores(self.codes, raw, raw, raw, alone, alone), refitted=False).value

    def measure(self, scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
        order, present = self.ordering(scores, refitted=refitted), np.unique(scores.truth)
        shares = [share_right(scores, scores.truth == code, order.factors) for code in present]
        return {self.accuracy: balanced(shares), AUC: order.estimate}

    def predictions(self, scores: Scores) -> dict[str, Column]:
        each = np.broadcast_to(scores.shown, (len(self.levels), len(scores.truth)))
        calls = scores.calls
        own = each[np.nan_to_num(calls).astype(int), np.arange(len(calls))]
        columns = {f"{name}_score": row for name, row in zip(self.names, each, strict=True)}
        return {"score": own, "prediction": self._named(calls, self.names), **columns}

    def rule(self, cutoff: float, scale: str) -> str:
        return (
            "The softmax of the classes' scores gives their probabilities. The class whose "
            "probability is highest against its cut-off is predicted."
        )

    def margins(self, values: Floats, subjects: Ints) -> Floats:
        """The highest and the lowest class were picked for their difference."""
        return np.full(len(values), np.nan)

    def tally(self, scores: Scores) -> dict[str, int]:
        return {"samples": len(scores.truth)}

    def describe_predictions(self, scores: Scores) -> str:
        counts = (counted(sum(scores.calls == code), "sample") for code in range(len(self.levels)))
        return joined(map("{} for {}".format, self.names, counts))

    def score_chart(self, scores: Scores, samples: Sequence[str]) -> Chart:
        table, true = self.confusion(scores).values(), np.arange(len(self.levels))
        counts = np.array([list(row.values()) for row in table]).T
        series = [Series(n, true, own, "cells") for n, own in zip(self.names, counts, strict=True)]
        caption = "Each row is a true class, shaded by the share of its samples in each column."
        return Chart("", "Confusion matrix", "", "Predicted class", series, caption, self.names)

    @property
    def phrases(self) -> Phrases:
        return Phrases(
            ", ".join(map("{} ({})".format, self.names, self._sizes)),
            f"for the {len(self.levels)} classes of {self.column}",
            "eta squared",
            "Highest class minus lowest",
            "class",
            "log-probability, up to a constant,",
        )


def classes_of(column: str, codes: Ints, levels: Sequence[tuple[str, ...]]) -> Categorical:
    return (Classes if len(levels) == 2 else ManyClasses)(column, codes, levels)


def the_case(name: str) -> str:
    return name if name.casefold() == "case" else f"{name} (the case)"
