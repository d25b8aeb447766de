"""The result of `simulate`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from biosift import __version__
from biosift.core.charts import Chart, Series
from biosift.core.errors import joined
from biosift.core.estimates import Estimate
from biosift.evaluation.simulation import Simulation
from biosift.evaluation.simulation_settings import DESIGNS
from biosift.render.pdf import Block, Paragraph, Table, pdf
from biosift.results.base import Result
from biosift.results.pages import Gallery, closing, numbers_table, opening, section
from biosift.results.planning import extremes, planning_finding
from biosift.results.references import cite
from biosift.results.tsv import numbered, tsv
from biosift.selectors.base import model_title

_FALSE_SHARE = "false_discovery_proportion"
MEASURES = {
    "power": ("Power", "The share of the shifted features that were selected."),
    "correlated_rate": ("Correlated features selected", "Unshifted features in a shifted block."),
    "type_i_error": ("Type I error", "The share of the independent noise that was selected."),
    _FALSE_SHARE: ("False discoveries", "The share of a selection that is unshifted."),
    "sensitivity": ("Sensitivity", "How often the spiked feature was selected."),
    "specificity": ("Specificity", "The share of the other features that were left alone."),
}
_PLAN_COLUMNS = {
    "Features": "features",
    "Correlation": "correlation",
    "Samples needed": "samples_needed",
    "Share of markers found": "power",
    "Share of false finds": _FALSE_SHARE,
}


@dataclass(frozen=True, repr=False)
class SimulationResult(Result):
    run: Simulation

    @property
    def simulation(self) -> pd.DataFrame:
        return self.run.table

    @property
    def sample_size(self) -> pd.DataFrame | None:
        return self.run.sample_size

    @property
    def main_table(self) -> pd.DataFrame:
        return self.simulation if self.sample_size is None else self.sample_size

    @property
    def notes(self) -> list[str]:
        return list(self.run.notes)

    @property
    def finding(self) -> str:
        if self.sample_size is not None:
            return planning_finding(self.run, self.sample_size)
        table = self.simulation[self.simulation["method"].isin(self.run.asked)]
        if self.run.settings.design != "spike-in":
            return self._grid_finding(table)
        value = table.set_index(["method", "measure"])["value"]
        answers = joined(
            f"{value[method, 'sensitivity']:.0%} of the time by {model_title(method)} (specificity "
            f"{value[method, 'specificity']:.1%})"
            for method in self.run.asked
        )
        return f"A marker just too weak for Mann-Whitney at FDR 0.05 was found {answers}."

    def _grid_finding(self, table: pd.DataFrame) -> str:
        """Of the largest scenario and effect."""
        last, scenario = table.iloc[-1], ["samples", "features", "correlation"]
        table, effect = (
            table[(table[scenario] == last[scenario]).all(axis=1)],
            max(self.run.settings.effects),
        )
        power = table[(table["measure"] == "power") & (table["effect"] == effect)]
        errors = table[table["measure"] == "type_i_error"].set_index("method")["value"]
        answers = joined(
            f"{value:.0%} for {model_title(method)}"
            + (f" (Type I error {errors[method]:.1%})" if len(errors) else "")
            for method, value in zip(power["method"], power["value"], strict=True)
        )
        return (
            f"With {last['samples']:,} samples, {last['features']:,} features and correlation "
            f"{last['correlation']:g}, the power for an effect of {effect:g} was {answers}."
        )

    @property
    def charts(self) -> list[Chart]:
        is_spike = self.run.settings.design == "spike-in"
        return list(self._spike_charts() if is_spike else self._scenario_charts())

    def _scenario_charts(self) -> Iterator[Chart]:
        """Each measure against the sample size; then the sweep, against the mixing."""
        table = self.simulation.fillna({"effect": -1})
        swept = table["method"].isin(list(self.run.mixings))
        table = table.assign(mixing=table["method"].map(self.run.mixings))
        shown = table[~swept | table["method"].isin(self.run.asked)]
        groups: Any = shown.groupby(["features", "correlation", "measure", "effect"], sort=False)
        for (features, rho, measure, effect), rows in groups:
            if self.sample_size is not None and measure == "correlated_rate":
                continue
            sized = f", effect {effect:g}" if effect >= 0 else ""
            yield Chart(
                f"{measure}{f'_{effect:g}' if sized else ''}_p{features}_rho{rho:g}",
                f"{MEASURES[measure][0]}{sized} ({features:,} features, correlation {rho:g})",
                "Samples",
                MEASURES[measure][0],
                [
                    _series(model_title(str(method)), own, "samples")
                    for method, own in rows.groupby("method", sort=False)
                ],
                MEASURES[measure][1],
                log_x=bool(rows["samples"].max() > 20 * rows["samples"].min()),
                y_range=(0, 1) if measure in ("power", _FALSE_SHARE) else None,
                y_mark=self._mark(measure),
                always_legend=True,
            )
        sweep = table[swept & table["measure"].isin(["power", "type_i_error"])].sort_values(
            "mixing", kind="stable"
        )
        groups = sweep.groupby(["correlation", "samples", "measure"])
        for (rho, samples, measure), rows in groups:
            lines, effects = [], sorted(set(rows["effect"]))
            for (features, effect), own in rows.groupby(["features", "effect"]):
                name = f"{features:,} features" + (f", effect {effect:g}" if effect >= 0 else "")
                style = "line" if features == rows["features"].min() else "dashed"
                lines.append(
                    _series(name, own, "mixing", style=style, colour=effects.index(effect))
                )
            yield Chart(
                f"mixing_{measure}_n{samples}_rho{rho:g}",
                f"Elastic net: {MEASURES[measure][0]} ({samples} samples, correlation {rho:g})",
                "Mixing (0 is ridge, 1 is the lasso)",
                MEASURES[measure][0],
                lines,
                MEASURES[measure][1],
                y_range=(0, 1),
                y_mark=self._mark(measure),
            )

    def _mark(self, measure: str) -> float | None:
        if measure == "power" and self.sample_size is not None:
            return self.run.settings.power
        return 0.05 if measure == "type_i_error" else None

    def _spike_charts(self) -> Iterator[Chart]:
        for measure in ("sensitivity", "specificity"):
            rows = self.simulation[self.simulation["measure"] == measure]
            title, caption = MEASURES[measure]
            series = _series(title, rows.assign(place=range(len(rows))), "place", style="points")
            yield Chart(
                measure, title, "Method", title, [series], caption,
                [*map(model_title, rows["method"])],
                y_range=(0, 1) if measure == "sensitivity" else None,
            )  # fmt: skip

    def _tables(self) -> Iterator[Block]:
        if self.sample_size is not None:
            yield numbers_table(
                self.sample_size.rename(index=model_title).assign(
                    samples_needed=[
                        int(n) if n > 0 else "NA" for n in self.sample_size["samples_needed"]
                    ]
                ),
                _PLAN_COLUMNS,
            )
            yield Paragraph(
                "Samples are totals. Power is estimated from "
                f"{self.run.settings.replicates} replicates, so the size is uncertain by about the "
                "width of its interval. Allow for drop-outs, and for effects smaller than hoped.",
                "caption",
            )
        elif self.run.settings.design == "spike-in":
            cells = [
                [
                    model_title(str(method)),
                    *(
                        f"{Estimate(value, (low, high)):.3f}"
                        for value, low, high in own[["value", "low", "high"]].to_numpy()
                    ),
                ]
                for method, own in self.simulation.groupby("method", sort=False)
            ]
            titles = [MEASURES[measure][0] for measure in self.simulation["measure"].unique()]
            yield Table(["Method", *titles], cells)

    def _methods(self) -> str:
        settings = self.run.settings
        if settings.design == "spike-in":
            source = "rinaudo"
            design = (
                "Features that differed between the classes (Mann-Whitney, FDR 0.05) were removed. "
                "In each replicate, one random feature was scaled in the cases by the largest "
                "factor, at most 10, that this test did not detect"
            )
        else:
            source = "kirpich"
            effects = [settings.effect] if self.sample_size is not None else settings.effects
            design = (
                "Features were drawn from a normal distribution with unit variances. "
                f"Equicorrelated blocks each held {settings.block_share:.0%} of the features, of "
                f"which {settings.shifted} were shifted (by {joined(f'{e:g}' for e in effects)}) "
                f"between {extremes(settings)}; "
                "the other features were independent"
            )
        return (
            f"{design} {cite(source)}. The methods {joined(map(model_title, self.run.asked))} "
            "were run on the same "
            f"{settings.replicates} replicates of each scenario with biosift {__version__}, seed "
            f"{self.call.parameters['seed']}. Intervals are 95% Monte Carlo intervals."
        )

    def _files(self) -> dict[str, bytes]:
        gallery, files = (
            Gallery(),
            {"simulation.tsv": tsv(numbered(self.simulation.set_index("method")))},
        )
        if self.sample_size is not None:
            files["sample_size.tsv"] = tsv(numbered(self.sample_size))
        blocks = [
            *section("Results, with 95% Monte Carlo intervals", gallery.draw(self.charts)),
            *closing(self.notes, self._methods()),
        ]
        report = pdf(DESIGNS[self.run.settings.design], [*opening(self), *self._tables()], blocks)
        return files | gallery.files() | {"report.pdf": report}


def _series(name: str, rows: pd.DataFrame, x: str, **look: Any) -> Series:
    value, low, high = (rows[column].to_numpy() for column in ("value", "low", "high"))
    return Series(name, rows[x].to_numpy(), value, low=low, high=high, **look)
