"""Power and false selections of any recipes, over many replicates of a scenario."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.arrays import Floats
from biosift.core.errors import InputError, quote
from biosift.core.naming import named
from biosift.core.parallel import spread
from biosift.core.settings import AS_IS, Preprocessing
from biosift.core.streams import Stream
from biosift.evaluation.scenarios import Kirpich, Measure, SpikeIn
from biosift.evaluation.simulation_settings import Simulating
from biosift.outcomes.base import TWO_CLASSES
from biosift.pipeline.recipe import Recipe
from biosift.selectors.base import Selector
from biosift.selectors.lists import labelled, parse_method, refuse_kind, relabel
from biosift.stats.intervals import share_interval
from biosift.study.cohort import Cohort
from biosift.study.design import Design
from biosift.study.scale import recognise_scale

SCALES = {"raw": 0, "log10": 10, "log2": 2}
_MOST_SELECTIONS = 2_000_000
_WORTH_PROCESSES = 1000  # Selections. Fewer do not repay starting the workers.

Scenario = Kirpich | SpikeIn


def simulate_grid(settings: Simulating, recipes: Mapping[str, Recipe], seed: int) -> pd.DataFrame:
    for label, recipe in recipes.items():
        if min(settings.samples) < (least := settings.step * recipe.selector.least_subjects):
            raise InputError(
                f"The method {quote(label)} needs {least} samples or more, "
                f"and {named('samples')} has {min(settings.samples)}.",
                "Raise it.",
            )
    grid = product(
        sorted(settings.features), sorted(settings.correlations), sorted(settings.samples)
    )
    scenarios = [settings.scenario(samples, features, rho) for features, rho, samples in grid]
    return _summarise(scenarios, recipes, settings.replicates, seed)


def plan_sample_size(
    settings: Simulating, recipes: Mapping[str, Recipe], seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every study size that was tried, and for each method the smallest that was enough."""
    settings.scenario(settings.max_samples, max(settings.features), 0)  # Refuses an absurd one.
    tried: list[pd.DataFrame] = []
    plans = []
    for features, rho, label in product(settings.features, settings.correlations, recipes):
        tables, enough = _search(settings, features, rho, {label: recipes[label]}, seed)
        last = tables[enough or max(tables)]
        reached = _measure(last, "power")
        tried.extend(tables.values())
        plans.append(
            {
                "method": label,
                "features": features,
                "correlation": rho,
                "effect": settings.effect,
                "samples_needed": settings.step * enough or np.nan,
                "power": reached["value"],
                "power_low": reached["low"],
                "power_high": reached["high"],
                "false_discovery_proportion": _measure(last, "false_discovery_proportion")["value"],
            }
        )
    curve = pd.concat(tried).sort_values(["features", "correlation", "samples"], kind="stable")
    return curve, pd.DataFrame(plans).set_index("method")


def _search(
    settings: Simulating, features: int, rho: float, method: Mapping[str, Recipe], seed: int
) -> tuple[dict[int, pd.DataFrame], int]:
    """Double the size, in steps, until it is enough, then bisect. It is 0 if none was enough."""
    (recipe,) = method.values()
    tables: dict[int, pd.DataFrame] = {}
    size, most = recipe.selector.least_subjects, max(settings.max_samples // settings.step, 1)
    if recipe.selector.most_features < settings.power * settings.shifted:
        most = size  # No study is large enough.
    short, enough = size - 1, 0
    while size > short:
        scenario = settings.scenario(settings.step * size, features, rho)
        tables[size] = _summarise([scenario], method, settings.replicates, seed)
        if _measure(tables[size], "power")["value"] >= settings.power:
            enough = size
        else:
            short = size
        size = (short + enough) // 2 if enough else min(2 * short, most)
    return tables, enough


def _measure(table: pd.DataFrame, name: str) -> "pd.Series[Any]":
    """Of the method as a whole, whose rows come before those of its models."""
    return table[table["measure"] == name].iloc[0]


def simulate_spikes(
    cohort: Cohort, settings: Simulating, recipes: Mapping[str, Recipe], seed: int
) -> tuple[pd.DataFrame, list[str]]:
    found = recognise_scale(cohort.values, next(iter(recipes.values())).preprocessing)
    base = found.base if settings.scale == "auto" else SCALES[settings.scale]
    scenario, scale = (
        SpikeIn.of(replace(cohort, values=found.with_gaps(cohort.values)), base),
        f"log{base}" if base else "raw",
    )
    notes = [
        f"Removed {len(cohort.values) - len(scenario.p):,} features that Mann-Whitney finds at "
        f"FDR 0.05; {len(scenario.p):,} are left.",
        f"The values were spiked as {scale} intensities. Set {named('scale')} if that is wrong.",
    ]
    table = _summarise([scenario], recipes, settings.replicates, seed)
    errors = table["measure"] == "type_i_error"
    table.loc[errors, ["value", "low", "high"]] = (
        1 - table.loc[errors, ["value", "high", "low"]].to_numpy()
    )
    table.loc[errors, "measure"] = "specificity"
    return table, notes


def _summarise(
    scenarios: Sequence[Scenario], recipes: Mapping[str, Recipe], replicates: int, seed: int
) -> pd.DataFrame:
    selections = len(scenarios) * replicates * len(recipes)
    if selections > _MOST_SELECTIONS:
        raise InputError(
            f"This simulation needs {selections:,} selections, and the limit is "
            f"{_MOST_SELECTIONS:,}.",
            f"Lower {named('replicates')} or shrink the grid.",
        )
    probe = scenarios[0].draw(Stream(seed)).cohort
    for selector in (recipe.selector for recipe in recipes.values()):
        if set(selector.annotation_columns) - set(probe.annotations):
            raise InputError(
                "A simulated study has no variableMetadata.",
                f"Leave {named('group_column')} empty.",
            )
        refuse_kind([selector], probe.outcome)
        selector.check(probe)
    run = partial(_run_replicate, recipes, Stream(seed) / "replicate")
    tasks = list(product(scenarios, range(replicates)))
    results = spread(run, tasks, "Simulating", processes=selections >= _WORTH_PROCESSES)
    rows = []
    for index, scenario in enumerate(scenarios):
        own = results[index * replicates : (index + 1) * replicates]
        for method, (measure, effect) in own[0]:
            shares = np.array([result[method, (measure, effect)] for result in own])
            about = {"method": method, **_describe(scenario), "measure": measure}
            has_effect = measure in ("power", "correlated_rate")
            rows.append({**about, "effect": effect if has_effect else np.nan, **_estimate(shares)})
    return pd.DataFrame(rows)


def _run_replicate(
    recipes: Mapping[str, Recipe], stream: Stream, task: tuple[Scenario, int]
) -> dict[tuple[str, Measure], float]:
    """Every method meets the same data. One with several models also has their union."""
    scenario, index = task
    replicate = scenario.draw(stream / index)
    results: dict[tuple[str, Measure], float] = {}
    for label, recipe in recipes.items():
        fitted = recipe.fit(replicate.cohort, stream / index)
        masks, signatures = {label: fitted.mask}, fitted.selection.signatures
        for model, signature in signatures.items() if len(signatures) > 1 else ():
            mask = np.isin(np.arange(len(fitted.mask)), fitted.rows(signature))
            masks[relabel(model, recipe.selector, label)] = mask
        for name, mask in masks.items():
            results |= {(name, key): value for key, value in replicate.measures(mask).items()}
    return results


def _describe(scenario: Scenario) -> dict[str, Any]:
    if isinstance(scenario, Kirpich):
        return {name: getattr(scenario, name) for name in ("samples", "features", "correlation")}
    features, samples = scenario.cohort.values.shape
    return {"samples": samples, "features": features, "correlation": np.nan}


def _estimate(shares: Floats) -> dict[str, float]:
    """The mean with a 95% Monte Carlo interval: Wilson's, at the replicates' own variance."""
    mean, variance = float(shares.mean()), float(shares.var()) / len(shares)
    low, high = share_interval(
        mean, mean * (1 - mean) / variance if variance > 1e-20 else len(shares)
    )
    return {"value": mean, "low": low, "high": high, "replicates": len(shares)}


@dataclass(frozen=True)
class Simulation:
    """asked: the labels of the methods that were listed. mixings: of the elastic nets swept."""

    settings: Simulating
    recipes: Mapping[str, Recipe]
    asked: Sequence[str]
    mixings: Mapping[str, float]
    table: pd.DataFrame
    sample_size: pd.DataFrame | None
    notes: Sequence[str]


def run_simulation(
    settings: Simulating,
    asked: Sequence[Selector],
    preprocessing: Preprocessing,
    design: Design | None,
    seed: int,
) -> Simulation:
    sweep = {parse_method(f"elastic-net:mixing={mixing}"): mixing for mixing in settings.mixings}
    selectors, sizes, notes = labelled([*asked, *sweep]), None, list[str]()
    recipes = {label: Recipe(preprocessing, selector) for label, selector in selectors.items()}
    if settings.design == "kirpich":
        recipes = {label: Recipe(AS_IS, own.as_published()) for label, own in selectors.items()}
    if design:
        if design.outcome.kind != TWO_CLASSES:
            raise InputError(
                f"The spike-in takes two classes, and this study has {design.outcome.kind}.",
                f"Choose two with {named('case')} and {named('control')}, or another column.",
            )
        table, notes = simulate_spikes(design.cohort, settings, recipes, seed)
        notes = [
            f"{design.outcome.phrases.description}.",
            *design.study.notes,
            *design.notes,
            *notes,
        ]
        notes += [own.text for own in design.subjects.assumptions if own.code != "related_samples"]
    elif settings.design == "sample-size":
        table, sizes = plan_sample_size(settings, recipes, seed)
    else:
        table = simulate_grid(settings, recipes, seed)
    labels = [label for label, selector in selectors.items() if selector in asked]
    mixings = {label: sweep[own] for label, own in selectors.items() if own in sweep}
    return Simulation(
        settings, recipes, labels, mixings, table.reset_index(drop=True), sizes, notes
    )
