"""The time to an event, which some subjects have not had yet: its loss, figures and charts."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, ratio
from biosift.core.charts import Box, Chart, Series
from biosift.core.errors import InputError, counted, listing, quote
from biosift.core.estimates import Estimate, Metric
from biosift.core.naming import named
from biosift.models.linear import Linear
from biosift.models.losses import Scorer
from biosift.outcomes.base import SURVIVAL, UNLABELLED, Column, Phrases, Scores
from biosift.outcomes.levels import loosely
from biosift.outcomes.numeric import Numeric, coded, read_numbers
from biosift.outcomes.saved import SavedSurvival
from biosift.stats.intervals import Z, effective_size
from biosift.stats.ordering import Ordering

if TYPE_CHECKING:
    from biosift.stats.linear_tests import TestResult

C_INDEX = Metric("c_index", "C-index", 0.5, "a C-index")
_RISKS = ("low risk", "high risk")
_EVENT = re.compile(
    r"(1:.*|true|t|yes|y|dead|died|death|deceased|event|relapsed?|recur.*|progress.*)"
)
_NO_EVENT = re.compile(r"(0(:.*)?|false|f|n|no(ne|\b.*)?|alive|living|censor.*|.*free)")


class Cox(NamedTuple):
    """Breslow's partial likelihood, as in glmnet.

    order: the samples from the earliest. deaths: the events at each time, at its first place.
    """

    events: Floats
    order: Ints
    deaths: Floats
    times: Floats

    @classmethod
    def of(cls, times: Floats, events: Floats) -> "Cox":
        order = np.argsort(times, kind="stable")
        first = np.searchsorted(times[order], times)
        return cls(events, order, np.bincount(first, events, len(times)).astype(float), times)

    @property
    def null_score(self) -> float:
        return 0

    @property
    def null_residuals(self) -> Floats:
        """The martingale residuals: each sample's events, less those expected by its time."""
        residuals = self.events.copy()
        residuals[self.order] -= np.cumsum(self.deaths / np.arange(len(residuals), 0, -1))
        return residuals

    @property
    def unit(self) -> float:
        return 1

    @property
    def prior_sd(self) -> float:
        return 0.6

    def outputs(self) -> int:
        return 1

    def linearise(self, raw: Floats, variances: Floats, residuals: Floats) -> float:
        size, at_risk, hazard, square, total = len(variances), 0.0, 0.0, 0.0, 1e-12
        for place in range(size - 1, -1, -1):
            i = self.order[place]
            residuals[0, i] = math.exp(min(max(raw[0, i], -100.0), 100.0))
            variances[i] = at_risk = at_risk + residuals[0, i]
        for place in range(size):
            i = self.order[place]
            step, risk = self.deaths[place] / variances[i], residuals[0, i]
            hazard, square = hazard + step, square + step / variances[i]
            variances[i] = max(risk * (hazard - risk * square), 1e-9) / size
            residuals[0, i] = (self.events[i] - risk * hazard) / size
            total += variances[i]
        return total

    def mean(self, raw: Floats, residuals: Floats) -> float:
        size, at_risk, loss = len(self.order), 0.0, 1e-300
        for place in range(size - 1, -1, -1):
            i = self.order[place]
            at_risk += math.exp(min(max(raw[0, i], -100.0), 100.0))
            if self.deaths[place]:
                loss += self.deaths[place] * math.log(at_risk / self.deaths[place])
            loss -= self.events[i] * raw[0, i]
        return loss / size

    def _deviance(self, raw: Floats) -> Floats:
        at_risk = np.logaddexp.accumulate(raw[:, self.order[::-1]], axis=1)[:, ::-1]
        return 2 * ((at_risk - np.log(self.deaths.clip(1))) @ self.deaths - raw @ self.events)

    def deviances(self, scores: Scorer, held: Bools) -> Floats:
        """What the held samples add to the others' deviance, shared alike among them."""
        raw = scores(np.ones_like(held))
        others = Cox.of(self.times[~held], self.events[~held])._deviance(raw[:, ~held])
        return np.outer(self._deviance(raw) - others, np.full(held.sum(), 1 / held.sum()))

    def model(self, weights: Floats, intercept: Any, means: Floats) -> Linear:
        """The log hazard ratio to the average training sample."""
        return Linear(weights, -float(weights @ means), 0)


@dataclass(frozen=True)
class Survival(Numeric):
    """The numbers are times. happened: (codes,) whether the event did.

    words: how the column `event` says so. The second stratum is the events, or the earliest of
    them if more than half of the samples had one.
    """

    happened: Bools
    event: str = "event"
    words: tuple[str, ...] = ("1",)

    kind = SURVIVAL
    primary = C_INDEX
    grades = (0.8, 0.72, 0.65)

    @classmethod
    def of(cls, column: str, times: Floats, events: Floats | Bools) -> "Survival":
        (numbers, happened), codes = coded(np.array([times, events]))
        counts = np.bincount(codes[codes != UNLABELLED]) * happened
        is_early = 2 * (np.cumsum(counts) - counts) < np.sum(codes != UNLABELLED)
        return cls(column, codes, numbers, is_early & (happened > 0), happened > 0)

    @classmethod
    def read(
        cls,
        column: str,
        cells: Sequence[str | None],
        event: str,
        states: Sequence[str | None],
        words: Sequence[str],
    ) -> "Survival":
        """Without `words`, the event is recognised by how it is written."""
        times = read_numbers(column, cells)
        if (times < 0).any():
            raise InputError(
                f"The column {quote(column)} of sampleMetadata has the negative time "
                f"{np.nanmin(times):g}.",
                "Correct it, or write NA to leave that sample out.",
            )
        found = [
            loosely(state) if state and cell else None
            for state, cell in zip(states, cells, strict=True)
        ]
        words = tuple(map(loosely, words)) or _event_words(event, sorted(set(filter(None, found))))
        events = np.array([state in words if state else np.nan for state in found])
        return replace(cls.of(column, times, events), event=event, words=words)

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return (C_INDEX,)

    @property
    def sources(self) -> tuple[str, ...]:
        return self.column, self.event

    @property
    def cells(self) -> dict[str, Column]:
        return {self.column: self.values, self.event: self.events.astype(int)}

    @property
    def events(self) -> Bools:
        return self.happened[self.codes]

    @property
    def event_count(self) -> int:
        return int(self.events.sum())

    @property
    def names(self) -> list[str]:
        is_whole = (self.is_upper == self.happened).all()
        return ["censored", "event"] if is_whole else ["censored or late", "early event"]

    @property
    def roles(self) -> list[str]:
        return ["others", "early_events"]

    @property
    def extremes(self) -> tuple[str, str]:
        return _RISKS

    def refuse_small(self, subjects: Ints, least: int, hint: str) -> None:
        events, everyone = (len(np.unique(own)) for own in (subjects[self.events], subjects))
        if self.subjects_per_stratum(subjects).min() < (least := max(least, 5)):
            raise InputError(
                f"In sampleMetadata, {events:,} of {counted(everyone, 'subject')} had the event "
                f"({quote(self.event)} is {listing(self.words)}). At least {least} events "
                "are needed, "
                f"and {least} more subjects with later times or none.",
                f"Add samples, or name the event's value with {named('case')}. {hint}".strip(),
            )

    @property
    def contrasts(self) -> Floats:
        return self.loss.null_residuals[None]

    @property
    def loss(self) -> Cox:
        return Cox.of(self.values, self.events.astype(float))

    def test(self, values: Floats, covariates: Floats, blocks: Ints) -> "TestResult":
        from biosift.stats.survival import cox_test

        return cox_test(values, self.values, self.events, covariates)

    def effects(self, values: Floats) -> tuple[Floats, Floats]:
        slopes = self.test(values, np.empty((0, len(self.codes))), self.codes).difference
        return slopes * np.ma.masked_invalid(values).std(axis=1).filled(np.nan), slopes

    def margins(self, values: Floats, subjects: Ints) -> Floats:
        """From the likelihood ratio, as if the likelihood were normal."""
        from scipy.special import ndtri

        test = self.test(values, np.empty((0, len(self.codes))), self.codes)
        return ratio(Z * np.abs(test.difference), -ndtri(test.p.clip(1e-300) / 2), np.nan)

    def apparent(self, values: Floats) -> Floats:
        from biosift.stats.survival import concordance

        return np.array([concordance(row, self.values, self.events)[0] for row in values])

    def ordering(self, scores: Scores, *, refitted: bool) -> Ordering:
        from biosift.stats.survival import concordance

        own = replace(self, codes=scores.truth)
        value, moves = concordance(np.nan_to_num(scores.raw), own.values, own.events)
        events = effective_size(scores.subjects[own.events])

        def shape(index: Floats) -> Floats:
            return index * (1 - index) / (2.2 * events)

        return Ordering(value, moves, scores.subjects, shape, events, scores.unscored, refitted)

    def point_values(self, scores: Scores) -> dict[Metric, float]:
        return {C_INDEX: self.ordering(scores, refitted=False).value}

    def measure(self, scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
        return {C_INDEX: self.ordering(scores, refitted=refitted).estimate}

    def predictions(self, scores: Scores) -> dict[str, Column]:
        return {"score": scores.shown, "prediction": self._named(scores.calls, _RISKS)}

    def rule(self, cutoff: float, scale: str) -> str:
        return (
            "The score is a log hazard ratio against the average training sample. Above 0 is a "
            "high risk."
        )

    def tally(self, scores: Scores) -> dict[str, int]:
        return {"samples": len(scores.truth), "events": int(self.happened[scores.truth].sum())}

    def describe_predictions(self, scores: Scores) -> str:
        high, low = counted(sum(scores.calls == 1), "sample"), sum(scores.calls == 0)
        return f"a high risk for {high} and a low one for {low:,}"

    def _curves(self, title: str, names: Sequence[str], is_high: Bools) -> Chart:
        from biosift.stats.survival import kaplan_meier

        series = []
        for colour, (name, own) in enumerate(zip(names, (~is_high, is_high), strict=True)):
            if own.any():
                moments, shares = kaplan_meier(self.values[own], self.events[own])
                curve = np.append(0, moments), np.append(1, shares)
                series.append(Series(name, *curve, "steps", colour=colour, ends=self.values[own]))
        return Chart("", title, self.column, "Share without the event", series, y_range=(0, 1))

    def score_chart(self, scores: Scores, samples: Sequence[str]) -> Chart:
        chart = replace(self, codes=scores.truth)._curves("Risk groups", _RISKS, scores.calls == 1)
        return replace(chart, caption="Kaplan-Meier curves, above the numbers still at risk.")

    def feature_chart(self, box: Box, unit: str) -> Chart:
        middle = np.median(box.values)
        is_high = box.values > middle if box.values.max() > middle else box.values == middle
        caption = (
            "Kaplan-Meier curves of the halves with low and high values, and the numbers at risk."
        )
        return replace(
            self._curves(box.feature, ("Low", "High"), is_high), caption=caption, small=True
        )

    @property
    def saved(self) -> SavedSurvival:
        return SavedSurvival(self.column, self.event, list(self.words))

    @property
    def phrases(self) -> Phrases:
        return Phrases(
            f"{counted(len(self.codes), 'sample')}, of which {self.events.sum():,} had the event "
            f"({self.event} is {listing(self.words)})",
            f"to predict survival ({self.column} until {self.event} is {listing(self.words)})",
            "the log hazard ratio per standard deviation",
            "Log hazard ratio, per unit",
            "outcome",
            "log hazard ratio",
        )


def _event_words(column: str, states: Sequence[str]) -> tuple[str, ...]:
    if list(states) == ["1", "2"]:  # As R's survival package codes it.
        return ("2",)
    events = tuple(
        s for s in states if s == "1" or (_EVENT.fullmatch(s) and not _NO_EVENT.fullmatch(s))
    )
    unknown = [s for s in states if s not in events and not _NO_EVENT.fullmatch(s)]
    if len(states) > 2 or (unknown and len(unknown) == len(states)) or len(events) > 1:
        raise InputError(
            f"The event column {quote(column)} of sampleMetadata has {listing(states)}.",
            "It needs two values, such as 1 for the event and 0 for none. Or name those that are "
            f"the event with {named('case')}.",
        )
    return events or tuple(unknown) or ("1",)
