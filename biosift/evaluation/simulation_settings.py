"""What `simulate` is asked."""

from dataclasses import dataclass

from biosift.core.errors import InputError
from biosift.core.options import Settings, option
from biosift.core.settings import OUTCOMES
from biosift.evaluation.scenarios import Kirpich
from biosift.selectors.panel import MOST_ENTRIES, Panel

DESIGNS = {
    "kirpich": "Power and false selections on simulated studies",
    "sample-size": "The smallest study that reaches a wanted power",
    "spike-in": "A hidden marker added to your own study",
}
_MOST_CELLS = 50_000_000
_GRID_METHODS = ("anova:adjustment=none", "anova", "anova:fdr=0.2", "elastic-net", "lasso")


@dataclass(frozen=True, kw_only=True)
class Simulating(Settings):
    design: str = option("kirpich", "Question", choices=DESIGNS)
    outcome: str = option("auto", "Kind of outcome", "Automatic is classes.", choices=OUTCOMES)
    classes: int = option(
        2, "Classes", "Of equal size. A marker is shifted in one.", bounds=(2, 10)
    )
    replicates: int = option(
        100,
        "Simulated studies",
        "For each scenario. More narrow the intervals.",
        bounds=(2, 100_000),
    )
    samples: tuple[int, ...] = option(
        (10, 20, 30, 50, 100), "Sample sizes", "Comma-separated totals over all classes.",
        bounds=(4, 20_000),
    )  # fmt: skip
    features: tuple[int, ...] = option(
        (205,),
        "Features measured",
        "Such as the ions in your data matrix. Several numbers, with commas, are tried in turn.",
        bounds=(1, 1_000_000),
    )
    correlations: tuple[float, ...] = option(
        (0.4,),
        "Correlation of related features",
        "Between the markers and the features that move with them, such as those of one pathway.",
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
        4,
        "True markers",
        "How many features really differ, for each effect size.",
        bounds=(1, 100_000),
    )
    block_share: float = option(
        0.1707,
        "Share of related features",
        "Those that are correlated with the markers.",
        bounds=(0, 1),
    )
    mean_shape: float = option(
        50.0,
        "Evenness of the levels",
        "The shape of the gamma that the features' means follow.",
        bounds=(0.01, 10**6),
    )
    effect: float = option(
        0.8,
        "Effect size to detect",
        "In standard deviations, between the classes or between subjects one standard deviation "
        "above and below the mean outcome: 0.5 is modest, 0.8 large.",
        bounds=(0.01, 100),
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
        "Of a study to spike. Auto takes logarithms up to 15 for log10, and larger ones for log2.",
        choices={"auto": "Auto", "raw": "Raw", "log10": "log10", "log2": "log2"},
    )

    def scenario(self, samples: int, features: int, correlation: float) -> Kirpich:
        if samples * features > _MOST_CELLS:
            raise InputError(
                f"A simulated study may have {_MOST_CELLS:,} cells; {samples:,} samples of "
                f"{features:,} features are more.",
                "Lower one of them.",
            )
        effects = (self.effect,) if self.design == "sample-size" else self.effects
        shape = (
            effects,
            self.shifted,
            self.block_share,
            self.mean_shape,
            self.outcome,
            self.classes,
        )
        return Kirpich(samples, features, correlation, *shape)

    @property
    def has_classes(self) -> bool:
        return self.outcome in ("auto", "classes")

    @property
    def step(self) -> int:
        """A plan grows by a sample for each class, or by enough to expect one more event."""
        return self.classes if self.has_classes else 4 if self.outcome == "survival" else 2

    @property
    def default_methods(self) -> tuple[str, ...]:
        """A plan has one answer: that of the recommended method, with room for every marker."""
        room = min(max(self.shifted, Panel().max_features), MOST_ENTRIES)
        return (f"panel:max-features={room}",) if self.design == "sample-size" else _GRID_METHODS
