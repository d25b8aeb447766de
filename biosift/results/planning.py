"""The answer to 'how many samples?': one number and what it assumes, or why there is none."""

import numpy as np
import pandas as pd

from biosift.core.errors import counted
from biosift.core.naming import named, output
from biosift.evaluation.simulation import Simulation
from biosift.evaluation.simulation_settings import Simulating
from biosift.selectors.base import model_title

_TOO_MANY_FALSE = 0.25


def planning_finding(run: Simulation, plans: pd.DataFrame) -> str:
    """Of several scenarios, the hardest; of several methods, the best that can be believed."""
    settings, features = run.settings, plans["features"].max()
    own = plans[plans["features"] == features].fillna({"samples_needed": np.inf})
    own = own.sort_values("samples_needed", kind="stable").groupby("method", sort=False).tail(1)
    own = own.assign(doubtful=own["false_discovery_proportion"] > _TOO_MANY_FALSE)
    own = own.assign(endless=np.isinf(own["samples_needed"]))
    plan = own.sort_values(["endless", "doubtful", "samples_needed"], kind="stable").iloc[0]
    method, size = str(plan.name), plan["samples_needed"]
    most, method = run.recipes[method].selector.most_features, model_title(method)
    if most < settings.power * settings.shifted:
        answer = (
            f"No number of samples is enough. {method} holds at most {most} features, so it cannot "
            f"find {settings.power:.0%} of the markers. Allow it more, or plan with anova."
        )
    elif plan["endless"]:
        answer = (
            f"You need more than {settings.max_samples:,} samples. With so many, {method} finds "
            f"{plan['power']:.0%} of the markers, and not {settings.power:.0%}. Raise "
            f"{named('max_samples')}, or plan for a larger effect."
        )
    else:
        answer = (
            f"You need {size:,.0f} samples{_make_up(settings, size)}. "
            f"Then {method} finds {settings.power:.0%} of the true markers, and "
            f"{plan['false_discovery_proportion']:.0%} of what it selects is false."
        )
    others = f" The other answers are in {output('sample_size.tsv')}." * (len(plans) > 1)
    return (
        f"{answer} This assumes {counted(settings.shifted, 'true marker')} among {features:,} "
        f"measured features, each differing between {extremes(settings)} by "
        f"{settings.effect:g} standard deviation{'s' * (settings.effect != 1)}, "
        f"with a correlation of {plan['correlation']:g} between related features, and "
        f"one sample from each subject.{others}"
    )


def _make_up(settings: Simulating, size: float) -> str:
    if not settings.has_classes:
        return ", of which about 60% have the event" * (settings.outcome == "survival")
    each = f"{size / settings.classes:,.0f}"
    return f": {each} cases and {each} controls" if settings.classes == 2 else f": {each} a class"


def extremes(settings: Simulating) -> str:
    """What a simulated effect is the difference between."""
    if settings.has_classes:
        return (
            "the classes"
            if settings.classes == 2
            else f"one of {settings.classes} classes and the others"
        )
    mean = "outcome" if settings.outcome == "continuous" else "log hazard (a hazard ratio of 20)"
    return f"subjects one standard deviation above and below the mean {mean}"
