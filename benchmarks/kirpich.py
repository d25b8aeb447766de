"""The simulation of Kirpich et al. 2018, and its claims."""

import numpy as np
import pandas as pd

import biosift
from benchmarks.pages import claims, publish, publish_figure, table

PAGE = "papers.md"
GRID = {"features": (205, 2050), "correlations": (0.4, 0.8)}
REPLICATES, SWEEP_REPLICATES, LARGE_REPLICATES = 200, 40, 20
METHODS = {
    "anova_adjustment_none": "ANOVA",
    "anova": "FDR 0.05",
    "anova_fdr_0.2": "FDR 0.2",
    "elastic_net": "Elastic net",
    "lasso": "Lasso",
}
PENALISED = ["Elastic net", "Lasso"]
SCENARIO = ["features", "correlation", "samples"]
FIGURES = (
    *("power_0.8_p205_rho0.4", "type_i_error_p205_rho0.4"),
    *("mixing_power_n100_rho0.4", "mixing_type_i_error_n100_rho0.4"),
)


def run(methods: str | None, **options: object) -> pd.DataFrame:
    result = biosift.simulate(None, methods, **options)
    for chart in result.charts:
        is_sweep = "mixings" in options
        if chart.name in FIGURES and chart.name.startswith("mixing") == is_sweep:
            publish_figure(chart)
    return result.simulation


def measure(results: pd.DataFrame, name: str, effect: float | None = None) -> pd.DataFrame:
    """Scenarios by methods."""
    rows = results[
        (results["measure"] == name) & ((results["effect"] == effect) | (effect is None))
    ]
    return rows.pivot_table("value", SCENARIO, "method", sort=False).rename(columns=METHODS)


def span(values: pd.DataFrame | pd.Series) -> str:
    return f"{np.min(values.to_numpy()):.3f} to {np.max(values.to_numpy()):.3f}"


def at(values: pd.DataFrame, query: str, columns: str | list[str] = PENALISED) -> pd.DataFrame:
    return values.query(query)[columns]


def main() -> None:
    grid = run(None, replicates=REPLICATES, **GRID)
    power, errors = measure(grid, "power", 0.8), measure(grid, "type_i_error")
    rows = [
        [
            *map(str, key),
            *(f"{power.at[key, m]:.2f} / {errors.at[key, m]:.3f}" for m in METHODS.values()),
        ]
        for key in power.index
    ]
    publish(
        PAGE, "scenarios", table(["Features", "Correlation", "Samples", *METHODS.values()], rows)
    )

    large = measure(
        run(
            "elastic-net,lasso",
            samples=(200, 500, 1000),
            features=2050,
            replicates=LARGE_REPLICATES,
        ),
        "type_i_error",
    ).droplevel([0, 1])
    mixings = np.round(np.linspace(0, 1, 11), 1)
    sweep = run(
        "elastic-net", samples=(10, 50, 100), mixings=mixings, replicates=SWEEP_REPLICATES, **GRID
    )
    names = [
        f"elastic_net_mixing_{mixing}" if mixing != 0.5 else "Elastic net" for mixing in mixings
    ]
    swept = [measure(sweep, *key)[names].mean() for key in (("power", 0.8), ("type_i_error",))]
    rows = [
        [title, *(f"{v:.3f}" for v in own)]
        for title, own in zip(("Power", "Type I error"), swept, strict=True)
    ]
    publish(PAGE, "sweep", table(["Mixing", *map(str, mixings)], rows))

    by_size = errors[PENALISED].groupby("samples").mean()
    correlated = at(measure(grid, "correlated_rate"), "features == 205 and samples >= 50")
    weak = measure(grid, "power", 0.2).query("samples < 50")
    wide, narrow = at(errors, "features == 2050"), at(errors, "features == 205 and samples > 50")
    strong = at(power, "samples >= 50", "ANOVA")
    mean_power = power.mean()
    by_features, by_samples = (
        np.ptp(power.mean(axis=1).groupby(key).mean()) for key in ("features", "samples")
    )
    found = [
        (
            "Unadjusted ANOVA holds its Type I error at 0.05",
            span(errors["ANOVA"]),
            (errors["ANOVA"] - 0.05).abs().max() < 0.006,
        ),
        (
            "At FDR 0.2 its Type I error is below 0.05",
            span(errors["FDR 0.2"]),
            errors["FDR 0.2"].max() < 0.05,
        ),
        (
            "Its power for an effect of 0.8 reaches 0.7 to 0.8 from 50 samples",
            span(strong),
            strong.min() >= 0.7,
        ),
        (
            "Power for an effect of 0.2 is below 0.5 under 50 samples",
            span(weak),
            weak.max().max() < 0.5,
        ),
        (
            "The lasso has less power than the elastic net and ANOVA, adjusted or not",
            "Mean power: " + ", ".join(f"{m} {v:.2f}" for m, v in mean_power.items()),
            mean_power.idxmin() == "Lasso",
        ),
        (
            "The penalised methods' Type I error grows with the sample size",
            "Elastic net, n = 10 to 100: " + ", ".join(f"{v:.3f}" for v in by_size["Elastic net"]),
            bool((by_size.diff().dropna() > 0).all().all()),
        ),
        (
            "With 2,050 features and up to 100 samples it stays within 0.05",
            span(wide),
            wide.max().max() <= 0.05,
        ),
        (
            "With 205 features and over 50 samples it exceeds 0.05",
            span(narrow),
            narrow.min().min() > 0.05,
        ),
        (
            "With 2,050 features it exceeds 0.05 from n = 200 (elastic net) and n = 500 (lasso)",
            "; ".join(
                f"{m}, n = 200, 500, 1,000: " + ", ".join(f"{v:.3f}" for v in large[m])
                for m in PENALISED
            ),
            (large > 0.05).idxmax().tolist() == [200, 500],
        ),
        (
            "They over-select correlated features at 205 features and 50 samples or more",
            span(correlated),
            correlated.min().min() > 0.05,
        ),
        (
            "Ridge selects everything",
            f"Power {swept[0].iloc[0]:.2f}, Type I error {swept[1].iloc[0]:.2f}",
            swept[1].iloc[0] == 1,
        ),
        (
            "Power and Type I error fall as the mixing rises",
            "See the sweep",
            all(own.is_monotonic_decreasing for own in swept),
        ),
        (
            "The number of features matters less than the number of samples",
            f"They move mean power by {by_features:.2f} and {by_samples:.2f}",
            by_features < by_samples,
        ),
    ]
    publish(PAGE, "kirpich", claims(found))
