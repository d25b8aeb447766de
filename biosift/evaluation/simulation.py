"""Power and false selections of any selectors, over many replicates of a scenario."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.arrays import Floats
from biosift.core.errors import InputError, quote
from biosift.core.options import Settings, option
from biosift.core.parallel import spread
from biosift.core.streams import Stream
from biosift.evaluation.scenarios import Kirpich, Measure, SpikeIn
from biosift.selectors.base import Selector
from biosift.selectors.lists import relabel
from biosift.stats.intervals import share_interval
from biosift.study.cohort import Cohort

DESIGNS = {
    "kirpich": "Power and false selections on simulated studies",
    "sample-size": "The smallest study that reaches a wanted power",
    "spike-in": "A hidden marker added to your own study",
}
SCALES = {"auto": 0, "raw": 0, "log10": 10, "log2": 2}
_MOST_CELLS = 50_000_000
_MOST_SELECTIONS = 2_000_000
_WORTH_PROCESSES = 1000  # Selections. Fewer do not repay starting the workers.

Scenario = Kirpich | SpikeIn


@dataclass(frozen=True, kw_only=True)
class Simulating(Settings):
    design: str = option("kirpich", "Question", choices=DESIGNS)
    replicates: int = option(
        100,
        "Replicates",
        "Studies simulated for each scenario. More narrow the intervals.",
        bounds=(2, 100_000),
    )
    samples: tuple[int, ...] = option(
        (10, 20, 30, 50, 100), "Sample sizes", "Comma-separated totals of two equal groups.",
        bounds=(4, 20_000),
    )  # fmt: skip
    features: tuple[int, ...] = option(
        (205,),
        "Numbers of features",
        "Measured on each sample. One number, or several with commas.",
        bounds=(1, 1_000_000),
    )
    correlations: tuple[float, ...] = option(
        (0.4,),
        "Correlations",
        "Within a block of markers and their bystanders. One number, or several with commas.",
        bounds=(0, 0.999),
    )
    effects: tuple[float, ...] = option(
        (0.2, 0.5, 0.8),
        "Effect sizes",
        "The markers' shifts in standard deviations, comma-separated. Each gets a block.",
        bounds=(0, 100),
        keeps_repeats=True,
    )
    mixings: tuple[float, ...] = option(
        (), "Elastic-net mixings to sweep", "Comma-separated, from 0 to 1.", bounds=(0, 1)
    )
    shifted: int = option(
        4, "Shifted features per block", "These are the true markers.", bounds=(1, 100_000)
    )
    block_share: float = option(
        0.1707, "Size of a block", "As a share of the features: 35 of 205.", bounds=(0, 1)
    )
    mean_shape: float = option(
        50.0, "Shape of the means", "Feature means follow a gamma of mean 1.", bounds=(0.01, 10**6)
    )
    effect: float = option(
        0.8, "Effect size to detect", "Of the markers, in standard deviations.", bounds=(0.01, 100)
    )
    power: float = option(
        0.8,
        "Wanted power",
        "The share of the true markers that a planned study should find.",
        bounds=(0.01, 0.99),
    )
    max_samples: int = option(
        1000, "Largest study to try", "When planning a sample size.", bounds=(10, 20_000)
    )
    scale: str = option(
        "auto",
        "Scale of the intensities",
        "Of a study to spike. Auto takes values up to 15 for log10, up to 50 for log2, else raw.",
        choices={"auto": "Auto", "raw": "Raw", "log10": "log10", "log2": "log2"},
    )

    def scenario(self, samples: int, features: int, correlation: float) -> Kirpich:
        if samples * features > _MOST_CELLS:
            raise InputError(
                f"A simulated study may have {_MOST_CELLS:,} cells; {samples:,} samples of "
                f"{features:,} features are more. Lower one of them."
            )
        effects = (self.effect,) if self.design == "sample-size" else self.effects
        shape = (effects, self.shifted, self.block_share, self.mean_shape)
        return Kirpich(samples, features, correlation, *shape)


def simulate_grid(
    settings: Simulating, selectors: Mapping[str, Selector], seed: int
) -> pd.DataFrame:
    for label, selector in selectors.items():
        if min(settings.samples) < 2 * selector.least_subjects:
            raise InputError(
                f"The method {quote(label)} needs {2 * selector.least_subjects} samples or more, "
                f"and --samples has {min(settings.samples)}. Raise it."
            )
    grid = product(
        sorted(settings.features), sorted(settings.correlations), sorted(settings.samples)
    )
    scenarios = [settings.scenario(samples, features, rho) for features, rho, samples in grid]
    return _summarise(scenarios, selectors, settings.replicates, seed)


def plan_sample_size(
    settings: Simulating, selectors: Mapping[str, Selector], seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every study size that was tried, and for each method the smallest that was enough."""
    settings.scenario(settings.max_samples, max(settings.features), 0)  # Refuses an absurd one.
    tried: list[pd.DataFrame] = []
    plans = []
    for features, rho, label in product(settings.features, settings.correlations, selectors):
        tables, enough = _search(settings, features, rho, {label: selectors[label]}, seed)
        last = tables[enough or max(tables)]
        reached = _measure(last, "power")
        tried.extend(tables.values())
        plans.append(
            {
                "method": label,
                "features": features,
                "correlation": rho,
                "effect": settings.effect,
                "samples_needed": 2 * enough or np.nan,
                "power": reached["value"],
                "power_low": reached["low"],
                "power_high": reached["high"],
                "false_discovery_proportion": _measure(last, "false_discovery_proportion")["value"],
            }
        )
    curve = pd.concat(tried).sort_values(["features", "correlation", "samples"], kind="stable")
    return curve, pd.DataFrame(plans).set_index("method")


def _search(
    settings: Simulating, features: int, rho: float, method: Mapping[str, Selector], seed: int
) -> tuple[dict[int, pd.DataFrame], int]:
    """Double the group size until it is enough, then bisect. It is 0 if none was enough."""
    (selector,) = method.values()
    tables: dict[int, pd.DataFrame] = {}
    size, most = selector.least_subjects, settings.max_samples // 2
    short, enough = size - 1, 0
    while size > short:
        scenario = settings.scenario(2 * size, features, rho)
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
    cohort: Cohort, settings: Simulating, selectors: Mapping[str, Selector], seed: int
) -> tuple[pd.DataFrame, list[str]]:
    """`cohort` is prepared."""
    scale, largest = settings.scale, np.abs(cohort.values).max(initial=0)
    if scale == "auto":
        scale = "log10" if largest <= 15 else "log2" if largest <= 50 else "raw"
    scenario = SpikeIn.of(cohort, cohort.log_base or SCALES[scale])
    notes = [
        f"Removed {len(cohort.values) - len(scenario.p):,} features that Mann-Whitney finds at "
        f"FDR 0.05; {len(scenario.p):,} are left.",
        f"The values were spiked as {f'log{scenario.log_base}' if scenario.log_base else 'raw'} "
        "intensities. Set --scale if that is wrong.",
    ]
    table = _summarise([scenario], selectors, settings.replicates, seed)
    errors = table["measure"] == "type_i_error"
    table.loc[errors, ["value", "low", "high"]] = (
        1 - table.loc[errors, ["value", "high", "low"]].to_numpy()
    )
    table.loc[errors, "measure"] = "specificity"
    return table, notes


def _summarise(
    scenarios: Sequence[Scenario], selectors: Mapping[str, Selector], replicates: int, seed: int
) -> pd.DataFrame:
    selections = len(scenarios) * replicates * len(selectors)
    if selections > _MOST_SELECTIONS:
        raise InputError(
            f"This simulation needs {selections:,} selections, and the limit is "
            f"{_MOST_SELECTIONS:,}. Lower --replicates or shrink the grid."
        )
    probe = scenarios[0].draw(Stream(seed)).cohort
    for selector in selectors.values():
        if set(selector.annotation_columns) - set(probe.annotations):
            raise InputError("A simulated study has no variableMetadata. Remove group-column.")
        selector.check(probe)
    run = partial(_run_replicate, selectors, Stream(seed) / "replicate")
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
    selectors: Mapping[str, Selector], stream: Stream, task: tuple[Scenario, int]
) -> dict[tuple[str, Measure], float]:
    """Every method meets the same data. One with several models also has their union."""
    scenario, index = task
    replicate = scenario.draw(stream / index)
    results: dict[tuple[str, Measure], float] = {}
    for label, selector in selectors.items():
        selection = selector.select(replicate.cohort, stream / index / selector.name)
        masks = {label: selection.mask}
        if len(selection.signatures) > 1:
            everything = np.arange(len(selection.rank))
            for model, signature in selection.signatures.items():
                masks[relabel(model, selector, label)] = np.isin(everything, signature.features)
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
    mean, variance = float(shares.mean()), shares.var() / len(shares)
    low, high = share_interval(
        mean, mean * (1 - mean) / variance if variance > 1e-20 else len(shares)
    )
    return {"value": mean, "low": low, "high": high, "replicates": len(shares)}
