"""Classes. Two get a model; more are only screened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.charts import Chart, Series
from biosift.core.errors import InputError, counted, quote
from biosift.core.estimates import Estimate, Metric
from biosift.core.naming import named
from biosift.models.losses import Logistic, Loss
from biosift.outcomes import two_class_scores
from biosift.outcomes.base import (
    LEAST_GROUPS,
    LEAST_SUBJECTS,
    Outcome,
    Phrases,
    Scores,
)
from biosift.outcomes.saved import SavedClasses
from biosift.stats import effects
from biosift.stats.ranks import places


@dataclass(frozen=True)
class Classes(Outcome):
    """levels: those of the column that make up each code. Of two, the control comes first."""

    levels: Sequence[tuple[str, ...]] = (("control",), ("case",))

    metrics = two_class_scores.METRICS
    primary = two_class_scores.AUC
    accuracy = two_class_scores.ACCURACY

    @property
    def has_model(self) -> bool:
        return len(self.levels) == 2

    @property
    def names(self) -> list[str]:
        return ["+".join(levels) for levels in self.levels]

    @property
    def roles(self) -> list[str]:
        return ["control", "case"] if self.has_model else self.names

    def refuse_small(self, subjects: Ints, least: int, hint: str) -> None:
        noun = "subject" if len(np.unique(subjects)) < len(subjects) else "sample"
        for name, size in zip(self.names, self.subjects_per_stratum(subjects), strict=True):
            if size < least:
                other = ", or use the anova method, which needs 2" if size >= 2 else ""
                raise InputError(
                    f"In sampleMetadata, class {quote(name)} of {quote(self.column)} has "
                    f"{counted(size, noun)}, and at least {least} are needed.",
                    f"Add samples or merge classes{other}. {hint}".strip(),
                )

    def why_no_validation(self, subjects: Ints, groups: Ints) -> str:
        if not self.has_model:
            return f"With more than two classes this is a screen. For a model, set {named('case')}."
        for codes, least, noun in (
            (subjects, LEAST_SUBJECTS, "subjects"),
            (groups, LEAST_GROUPS, "independent groups"),
        ):
            if self.subjects_per_stratum(codes).min() < least:
                return f"Validation needs at least {least} {noun} in each class."
        return ""

    def donors(self, subjects: Ints, rng: np.random.Generator, count: int) -> Ints:
        """Classes are shuffled within a subject that has several, and between the others."""
        keys = subjects * len(self.levels) + self.codes
        _, firsts, unit = np.unique(keys, return_index=True, return_inverse=True)
        owners = subjects[firsts]
        blocks = np.where(np.bincount(owners)[owners] > 1, owners, -1)
        order = np.lexsort((firsts, blocks))
        dealt = np.empty((count, len(firsts)), dtype=np.min_scalar_type(len(subjects)))
        for block in np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1):
            cards = np.broadcast_to(firsts[block].astype(dealt.dtype), (count, len(block)))
            dealt[:, block] = rng.permuted(cards, axis=1)
        return dealt.take(unit, axis=1)

    @property
    def contrasts(self) -> Floats:
        return (self.codes == np.arange(1, len(self.levels))[:, None]).astype(float)

    @property
    def loss(self) -> Loss:
        return Logistic(self.codes.astype(float))

    def effects(self, values: Floats) -> tuple[Floats, Floats]:
        means = effects.class_moments(values, self.codes)[1]
        return effects.effect_sizes(values, self.codes), effects.class_difference(means)

    def directions(self, values: Floats, measured: Floats, shifts: Floats) -> dict[str, Any]:
        means = effects.class_moments(measured, self.codes)[1]
        highest, words = np.nan_to_num(means, nan=-np.inf).argmax(axis=1), ["NA"] * len(self.levels)
        if self.has_model:
            areas, words = self.apparent(values), ["down", "up"]
            highest = np.where(areas == 0.5, means[:, 1] > means[:, 0], areas > 0.5)
            highest = np.where(np.isnan(shifts), highest, shifts > 0).astype(int)
        return {"direction": np.take(words, highest), "highest_in": np.take(self.names, highest)}

    def apparent(self, values: Floats) -> Floats:
        areas = effects.auc(values, self.codes == 1)
        return areas if self.has_model else np.full_like(areas, np.nan)

    def expected(self, explained: Floats) -> Floats:
        from scipy.special import ndtr

        share = self.codes.mean()
        return ndtr(np.sqrt(explained / (1 - explained) / (2 * share * (1 - share))))

    def measure(self, scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
        return two_class_scores.measure(scores, refitted=refitted)

    def by_fold(self, scores: Scores) -> dict[Metric, Floats]:
        return two_class_scores.by_fold(scores)

    def predictions(self, calls: Floats) -> np.ndarray[Any, Any]:
        return np.array([*self.names, None], dtype=object)[np.nan_to_num(calls, nan=-1).astype(int)]

    def significance(self, scores: Scores, *, refitted: bool) -> float:
        return two_class_scores.significance(scores, refitted=refitted)

    def grade(self, primary: float) -> str:
        grades = {"excellent": 0.9, "good": 0.8, "moderate": 0.7}
        return next((word for word, least in grades.items() if round(primary, 2) >= least), "weak")

    def confusion(self, scores: Scores) -> dict[str, dict[str, int]]:
        return {
            truth: {
                f"predicted_{role}": int(sum((scores.truth == code) & (scores.calls == call)))
                for call, role in enumerate(self.roles)
            }
            for code, truth in enumerate(self.names)
        }

    def tally(self, scores: Scores) -> dict[str, int]:
        return {"cases": int(sum(scores.truth == 1)), "controls": int(sum(scores.truth == 0))}

    def describe_calls(self, calls: Floats) -> str:
        (control, case), cases = self.names, counted(sum(calls == 1), "sample")
        return f"{the_case(case)} for {cases} and {control} for {sum(calls == 0):,}"

    def overview_chart(self, models: Mapping[str, Scores], caption: str) -> Chart:
        return two_class_scores.roc_chart(models, caption)

    def score_series(self, scores: Scores, samples: Sequence[str]) -> list[Series]:
        place, ids = places(scores.raw), np.array(samples, dtype=object)
        return [
            Series(name, place[own], scores.shown[own], "points", ids[own].tolist())
            for code, name in enumerate(self.names)
            for own in [scores.truth == code]
        ]

    @property
    def saved(self) -> SavedClasses:
        return SavedClasses(self.column, list(map(list, self.levels)))

    @property
    def columns(self) -> dict[str, str]:
        control, case = self.names if self.has_model else ("NA", "NA")
        return {"case": case, "control": control}

    @property
    def phrases(self) -> Phrases:
        names, sizes = self.names, [counted(size, "sample") for size in np.bincount(self.codes)]
        if not self.has_model:
            return Phrases(
                ", ".join(map("{} ({})".format, names, sizes)),
                f"for the {len(names)} classes of {self.column}",
                "eta squared",
                "Highest class minus lowest",
            )
        return Phrases(
            f"{names[1]} (case, {sizes[1]}) against {names[0]} (control, {sizes[0]})",
            f"to tell {the_case(names[1])} from {names[0]}",
            "Hedges' g, case minus control",
            "Case minus control",
        )


def the_case(name: str) -> str:
    return name if name.casefold() == "case" else f"{name} (the case)"
