"""The options that several jobs share."""

from dataclasses import dataclass
from typing import NamedTuple

from biosift.core.errors import InputError, quote
from biosift.core.naming import named
from biosift.core.options import Settings, option

NO_SUBJECTS = "none"
_MOST_REPEATS = 100
OUTCOMES = {
    "auto": "Automatic",
    "classes": "Classes",
    "continuous": "Continuous",
    "survival": "Survival",
}


@dataclass(frozen=True, kw_only=True)
class Labelling(Settings):
    """Which samples count, and where their classes and subjects are."""

    response: str = option(
        "",
        "Class column",
        "The column of sampleMetadata to explain: classes, numbers, or the times of an event.",
    )
    event: str = option(
        "",
        "Event column",
        "For survival: whether the event happened, as 1/0, dead/alive or TRUE/FALSE.",
    )
    case: tuple[str, ...] = option(
        (),
        "Case class",
        "Makes two classes of several; given alone, all others are the control. For survival, "
        "the value that is the event.",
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
        f"Without it, they are looked for; '{NO_SUBJECTS}' says that there are none.",
    )
    subset: str = option(
        "", "Subset of the samples", "As column=value, such as set=train. The others are left out."
    )


@dataclass(frozen=True, kw_only=True)
class Contrast(Labelling):
    outcome: str = option(
        "auto",
        "Kind of outcome",
        "Automatic takes a column of more than six different numbers as continuous.",
        choices=OUTCOMES,
    )
    covariates: tuple[str, ...] = option(
        (),
        "Covariate columns",
        "Comma-separated, such as age,bmi. Each signature is compared with a model of these alone.",
    )


@dataclass(frozen=True, kw_only=True)
class Preprocessing(Settings):
    """What is done to the intensities before any selection."""

    log: str = option(
        "auto",
        "Logarithm",
        "Automatic takes log10 of raw intensities, and leaves logged or scaled values alone.",
        choices={"auto": "Automatic", "none": "None", "log10": "log10", "log2": "log2"},
    )
    zeros: str = option(
        "auto",
        "Zeros",
        "xcms and MZmine write 0 for a peak that they did not find.",
        choices={"auto": "Automatic", "missing": "Not measured", "measured": "Measured values"},
    )
    impute: str = option(
        "auto",
        "Missing values",
        "Automatic tells, for each feature, values too low to detect from values lost at random.",
        choices={
            "auto": "Automatic",
            "median": "Median of the feature",
            "half-minimum": "Half the feature's minimum",
        },
    )
    normalise: str = option(
        "none",
        "Normalisation",
        "Corrects each sample for its dilution, as urine needs.",
        choices={"none": "None", "pqn": "Probabilistic quotient (PQN)", "total": "Total intensity"},
    )
    max_pool_cv: float = option(
        0.0,
        "Largest CV in the pools",
        "Features that vary more are excluded. 30 and 0.3 both mean 30%; 0 keeps all.",
        bounds=(0, 1000),
    )
    failed_samples: str = option(
        "leave-out",
        "Failed samples",
        "Those with a small fraction of the usual signal, or of the usual detected features.",
        choices={"leave-out": "Leave them out", "keep": "Keep them"},
    )


AS_IS = Preprocessing(log="none", zeros="measured", impute="median", failed_samples="keep")


class Aim(NamedTuple):
    """The share of one class that a cut-off must call rightly."""

    is_sensitivity: bool
    share: float

    @property
    def measure(self) -> str:
        return "sensitivity" if self.is_sensitivity else "specificity"

    @property
    def option(self) -> str:
        return f"min_{self.measure}"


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
    repeats: str = option(
        "auto",
        "Repeats of the folds",
        f"From 1 to {_MOST_REPEATS}. 'auto' deals them anew only while the result is in doubt.",
    )
    permutations: int = option(
        0,
        "Label permutations",
        "For an exact p-value, such as 999. At 0, they run only when the verdict needs them.",
        bounds=(0, 10_000),
    )

    min_sensitivity: float = option(
        0.0,
        "Least sensitivity",
        "Sets the cut-off to find this share of the cases, such as 0.9 or 90. 0 weighs both "
        "classes alike.",
        bounds=(0, 100),
    )
    min_specificity: float = option(
        0.0,
        "Least specificity",
        "Sets the cut-off to clear this share of the controls instead.",
        bounds=(0, 100),
    )

    @property
    def aim(self) -> Aim | None:
        share = self.min_sensitivity or self.min_specificity
        return (
            Aim(bool(self.min_sensitivity), share / 100 if share > 1 else share) if share else None
        )

    @property
    def fixed_repeats(self) -> int:
        return int(self.repeats[:9]) if self.repeats.isdecimal() else 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.repeats.casefold() != "auto" and not 1 <= self.fixed_repeats <= _MOST_REPEATS:
            allowed = f"'auto' or a whole number from 1 to {_MOST_REPEATS}"
            raise InputError(f"{named('repeats')} must be {allowed}; got {quote(self.repeats)}.")
        if self.min_sensitivity and self.min_specificity:
            raise InputError(
                f"One cut-off cannot serve both {named('min_sensitivity')} and "
                f"{named('min_specificity')}.",
                "Set one of them to 0. The ROC curve shows what the other then is.",
            )
        if self.aim and not self.folds:
            raise InputError(
                f"{named(self.aim.option)} needs held-out scores, so {named('folds')} cannot be 0."
            )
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
class Naming(Settings):
    label_column: str = option(
        "",
        "Column of names",
        "Of variableMetadata: what sentences and figures call a feature. Without it, a column such "
        "as 'name' or 'gene' is used; 'none' keeps the ids.",
    )


@dataclass(frozen=True, kw_only=True)
class Plotting(Settings):
    max_boxplots: int = option(
        12,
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
