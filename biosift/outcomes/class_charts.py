"""The charts of classes: boxplots, and the ROC, calibration and decision curves."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.charts import Box, Chart, Series
from biosift.core.estimates import Estimate
from biosift.outcomes import class_scores
from biosift.outcomes.base import PROBABILITY, Scores
from biosift.outcomes.class_scores import BRIER, SLOPE
from biosift.stats.calibration import net_benefit
from biosift.stats.intervals import effective_size, share_bounds, share_interval

_GRID = np.linspace(0, 1, 101)
_PER_BIN, _MOST_BINS = 25, 10


def box_chart(box: Box, codes: Ints, names: Sequence[str], unit: str) -> Chart:
    # A low-discrepancy sequence spreads the subjects evenly, and alike in every plot.
    across, at = codes + 0.44 * ((box.subjects * 0.618034) % 1 - 0.5), np.arange(len(names))
    least, lower, median, upper, most = box.five.T
    series = [
        Series(box.feature, at, median, "boxes", names, lower, upper),
        Series("", at, lower, "whiskers", low=least, high=lower),
        Series("", at, upper, "whiskers", low=upper, high=most),
        *(
            Series(
                "", across[own], box.values[own], "points" if is_measured else "hollow", colour=code
            )
            for code in range(len(names))
            for is_measured in (True, False)
            if (own := (codes == code) & (box.measured == is_measured)).any()
        ),
    ]
    caption = "Each point is a sample. Boxes show the quartiles."
    caption += " Hollow points were imputed." * (not box.measured.all())
    order = np.lexsort((codes, box.subjects))
    joined = np.flatnonzero((np.diff(box.subjects[order]) == 0) & (np.diff(codes[order]) > 0))
    if len(joined):
        ends = order[np.column_stack([joined, joined + 1, joined])]
        x, y = ((own[ends] * (1, 1, np.nan)).ravel() for own in (across, box.values))
        series.append(Series("", x, y, "links", colour=-1))
        caption += " Lines join a subject's samples."
    sizes = np.bincount(codes, minlength=len(names)).tolist()
    return Chart(
        "", box.feature, "", unit, series, caption, small=True, groups=names, group_sizes=sizes
    )


def roc_chart(models: Mapping[str, Scores], *, refitted: bool) -> Chart:
    """The best model has the band."""
    orders = {name: class_scores.ordering(own, refitted=refitted) for name, own in models.items()}
    best, curves, points = max(orders, key=lambda name: orders[name].value), [], []
    for colour, (name, scores) in enumerate(models.items()):
        order = np.argsort(-(values := scores.raw), kind="stable")
        ends, case = np.append(np.diff(values[order]) != 0, True), scores.truth[order] == 1
        found, raised = (np.append(0, np.cumsum(side)[ends]) / side.sum() for side in (case, ~case))
        low = high = None
        if name == best:
            sizes = [effective_size(scores.subjects[scores.truth == code]) for code in (0, 1)]
            raised, found = _on_the_grid(raised, found)
            low, high = _band(raised, found, *np.divide(sizes, orders[name].factors[0]))
        label = f"{name}: AUC {orders[name].estimate:.2f}"
        curves.append(Series(label, raised, found, "curve", low=low, high=high, colour=colour))
        if not scores.is_withheld:
            x, y = ([np.mean(scores.calls[scores.truth == code])] for code in (0, 1))
            points.append(Series("", x, y, "points", [name], area=30, colour=colour))
    caption = f"The band is a pointwise 95% interval{f' for {best}' * (len(models) > 1)}."
    caption += " The point marks the cut-off." * bool(points)
    return Chart(
        "roc", "ROC curve", "1 - specificity", "Sensitivity", [*curves, *points], caption,
        diagonal=True, always_legend=True,
    )  # fmt: skip


def _on_the_grid(raised: Floats, found: Floats) -> tuple[Floats, Floats]:
    """The same curve with further points along it, between which a band can bend."""
    more = np.setdiff1d(_GRID, raised)
    x, y = np.append(raised, more), np.append(found, np.interp(more, raised, found))
    order = np.lexsort((y, x))
    return x[order], y[order]


def _band(raised: Floats, found: Floats, controls: float, cases: float) -> Floats:
    """The sensitivity is uncertain, and so is the place on the curve: square and add the two."""
    own = share_bounds(found, cases) - found
    moved = np.interp(share_bounds(raised, controls), raised, found) - found
    return (found + np.array([[-1], [1]]) * np.hypot(own, moved)).clip(0, 1)


def probability_charts(models: Mapping[str, Scores], *, refitted: bool) -> Iterator[Chart]:
    calibrations, benefits, is_fitted = [], [], False
    for colour, (name, scores) in enumerate(models.items()):
        if (said := class_scores.probabilities(scores)) is None:
            continue
        case, factors = scores.truth == 1, class_scores.ordering(scores, refitted=refitted).factors
        figures = class_scores.calibration_figures(scores, said, factors)
        count = int(np.clip(len(case) // _PER_BIN, 3, _MOST_BINS))
        # Equal probabilities share a bin, or the order of the samples would shape the curve.
        place = np.searchsorted(np.quantile(said, np.arange(1, count) / count), said)
        bins = [place == own for own in np.unique(place)]
        x, y = ([side[own].mean() for own in bins] for side in (said, case))
        sizes = (effective_size(scores.subjects[own]) for own in bins)
        low, high = np.transpose(list(map(share_interval, y, sizes)))
        label = (
            f"{name}: slope {Estimate(figures[SLOPE].value):.2f}, Brier {figures[BRIER].value:.3f}"
        )
        calibrations.append(Series(label, x, y, low=low, high=high, colour=colour))
        gains = net_benefit(said, case, _GRID[1:-1])
        benefits.append(Series(name, _GRID[1:-1], gains, "curve", colour=colour))
        is_fitted |= refitted and scores.scale != PROBABILITY
    if not benefits:
        return
    caption = (
        "Samples are grouped by their probability, with 95% intervals. A slope below 1 means "
        "overconfidence. The Brier score is the mean squared error; guessing gives "
        f"{case.var():.3f}."
    )
    caption += (
        is_fitted
        * " Scores on another scale were calibrated on the other folds, so their slope is near 1."
    )
    labels = "Predicted probability of the case", "Share of cases"
    yield Chart(
        "calibration",
        "Calibration",
        *labels,
        calibrations,
        caption,
        diagonal=True,
        always_legend=True,
    )
    everyone = net_benefit(np.ones(len(case)), case, _GRID[1:-1])
    benefits.append(Series("Act on everyone", _GRID[1:-1], everyone, "curve", colour=-1))
    yield Chart(
        "decision",
        "Decision curve",
        "Probability at which one would act",
        "Net benefit",
        benefits,
        "A model is of use where it lies above acting on everyone, and on no one (dashed). This "
        "holds at this study's share of cases.",
        y_range=(-0.15 * case.mean(), case.mean()),
        y_mark=0,
    )
