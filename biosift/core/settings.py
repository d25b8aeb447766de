"""The options that several jobs share."""

from dataclasses import dataclass

from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.core.options import Settings, option

NO_SUBJECTS = "none"


@dataclass(frozen=True, kw_only=True)
class Labelling(Settings):
    """Which samples count, and where their classes and subjects are."""

    response: str = option("", "Class column", "The column of sampleMetadata to explain.")
    case: tuple[str, ...] = option(
        (),
        "Case class",
        "Needed when there are more than two classes. Given alone, all others are the control.",
        repeated=True,
    )
    control: tuple[str, ...] = option(
        (),
        "Control class",
        "Of two classes, the default is the one named like a control, else the first in order.",
        repeated=True,
    )
    subject: str = option(
        "",
        "Subject column",
        "For replicates or pairs: samples that share this value stay on one side of every split. "
        f"Without it, replicates are looked for; '{NO_SUBJECTS}' says that there are none.",
    )
    subset: str = option(
        "", "Subset of the samples", "As column=value, such as set=train. The others are left out."
    )


@dataclass(frozen=True, kw_only=True)
class Contrast(Labelling):
    covariates: tuple[str, ...] = option(
        (),
        "Covariate columns",
        "Comma-separated, such as age,bmi. Each signature is compared with a model of these alone.",
    )


@dataclass(frozen=True, kw_only=True)
class Preprocessing(Settings):
    """What is done to the intensities before any selection."""

    log: str = option(
        "none",
        "Logarithm",
        "Take one if the intensities are raw, and none if they are logged already.",
        choices={"none": "None", "log10": "log10(1 + x)", "log2": "log2(1 + x)"},
    )
    impute: str = option(
        "median",
        "Missing values",
        "Learned on training samples only. Half the minimum suits raw intensities that are "
        "missing because they are low.",
        choices={"median": "Median of the feature", "half-minimum": "Half the feature's minimum"},
    )


@dataclass(frozen=True, kw_only=True)
class Checking(Settings):
    """How a selection is validated."""

    folds: int = option(
        10,
        "Validation folds",
        "The whole selection is repeated in each fold and scored on the samples left out. "
        "0 turns validation off.",
        bounds=(0, 100),
    )
    permutations: int = option(
        0,
        "Label permutations",
        "For an exact p-value, such as 99. Each one costs as much as the validation.",
        bounds=(0, 10_000),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.folds == 1:
            raise InputError(
                f"{named('folds')} must be 0 (no validation) or from 2 to 100; got '1'."
            )
        if self.permutations and not self.folds:
            raise InputError(
                f"{named('permutations')} repeats the validation, so {named('folds')} cannot be 0."
            )


@dataclass(frozen=True, kw_only=True)
class Seeded(Settings):
    seed: int = option(123, "Seed", "The same seed gives the same tables.", bounds=(0, 2**31 - 1))


@dataclass(frozen=True, kw_only=True)
class Plotting(Settings):
    max_boxplots: int = option(
        200,
        "Most single boxplots",
        "The best-ranked selected features get a picture of their own.",
        bounds=(0, 10_000),
    )


@dataclass(frozen=True, kw_only=True)
class Resources(Settings):
    """Where the work runs. It never changes a result."""

    threads: int = option(0, "Threads", "0 uses every usable core.", bounds=(0, 1024))
    scheduler: str = option(
        "", "Dask scheduler", "Its address. Folds, permutations and replicates are sent there."
    )
