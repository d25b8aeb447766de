"""A simulated LC-MS study with known truth.

The seed fixes the compounds and the markers. `cohort` draws new people from that population,
so a second cohort can validate a model of the first.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.core.options import option
from biosift.core.settings import OUTCOMES, Seeded
from biosift.core.streams import Stream
from biosift.outcomes.classes import Classes
from biosift.outcomes.kinds import simulated_outcome

# Each ion's name, its mass shift, and its usual log10 intensity relative to the compound's.
_IONS = (
    ("[M+H]+", 1.00728, 0.0),
    ("[M+H]+ 13C", 2.01063, -0.9),
    ("[M+Na]+", 22.98922, -0.5),
    ("[M+H-H2O]+", -17.00329, -0.7),
    ("[M+K]+", 38.96316, -1.0),
)
_PATHWAYS = 6
_POOL_EVERY = 10
_DETECTION_LIMIT = 3.3
_ION_NOISE = 0.05
_RUN_GAIN, _RUN_EFFECT = 0.3, 0.2  # In log10 units, and in a compound's standard deviations.
_MOST_CELLS = 60_000_000


@dataclass(frozen=True, kw_only=True)
class Example(Seeded):
    samples: int = option(
        80,
        "Samples",
        "Cases and controls together. A pool is added for every ten.",
        bounds=(4, 18_000),
    )
    features: int = option(
        300, "Features", "Each compound gives one to five ions.", bounds=(1, 500_000)
    )
    markers: int = option(3, "True markers", "Compounds that follow the outcome.", bounds=(0, 1000))
    effect: float = option(
        1.5, "Effect size", "The markers' shift, in standard deviations.", bounds=(0, 10)
    )
    outcome: str = option("auto", "Kind of outcome", "Automatic is classes.", choices=OUTCOMES)
    classes: int = option(
        2, "Classes", "With more than two, a marker is shifted in one.", bounds=(2, 10)
    )
    case_share: float = option(0.5, "Share of cases", bounds=(0.05, 0.95))
    paired: bool = option(False, "Paired", "Each subject gives a control and a case sample.")
    confounder: str = option(
        "none",
        "Confounder",
        "Makes the cases older, or measures them mostly in the second batch.",
        choices={"none": "None", "age": "Age", "batch": "Batch"},
    )
    no_signal: bool = option(False, "No signal", "No compound differs by class.")
    shuffle_labels: bool = option(
        False, "Shuffle the labels", "The same study with its classes dealt out at random."
    )
    cohort: int = option(
        1, "Cohort", "Another number gives new samples with the same markers.", bounds=(1, 1000)
    )
    new_run: bool = option(
        False,
        "Measured in another run",
        "Other feature ids, a shorter gradient, a mass offset and a batch effect.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.samples * self.features > _MOST_CELLS:
            raise InputError(
                f"{named('samples')} times {named('features')} must be at most {_MOST_CELLS:,}.",
                "Lower one of them.",
            )
        if self.paired and (self.samples % 2 or self.case_share != 0.5 or self.confounder == "age"):
            raise InputError(
                f"{named('paired')} needs an even number of {named('samples')}, half of them "
                "cases, and cannot be confounded by age."
            )

        is_special = self.paired or self.case_share != 0.5 or self.confounder != "none"
        if is_special and not self.has_cases:
            raise InputError(
                f"{named('paired')}, {named('case_share')} and {named('confounder')} need "
                "two classes.",
                "Leave them as they were.",
            )

    @property
    def has_cases(self) -> bool:
        return self.classes == 2 and self.outcome in ("auto", "classes")


@dataclass(frozen=True)
class Tables:
    """W4M's three tables, each indexed by its ids."""

    data_matrix: pd.DataFrame
    sample_metadata: pd.DataFrame
    variable_metadata: pd.DataFrame


def simulate_study(settings: Example) -> Tables:
    chemistry = (Stream(settings.seed) / "compounds").generator()
    rng = (Stream(settings.seed) / "cohort" / settings.cohort).generator()
    ions_each = 1 + chemistry.binomial(len(_IONS) - 1, 0.35, settings.features)
    compound = np.repeat(np.arange(settings.features), ions_each)[: settings.features]
    kind = np.arange(len(compound)) - np.searchsorted(compound, compound)
    count = int(compound[-1]) + 1
    markers = min(settings.markers, count)
    role = chemistry.permutation(count)  # The markers come first, then what age and sex move.
    is_marker = role < markers
    shift = is_marker * np.where(role % 3 == 1, -1, 1) * settings.effect * (not settings.no_signal)
    by_age = (role >= markers) & (role < markers + max(2, count // 25))
    by_sex = role >= max(markers, count - count // 40)
    level = np.where(is_marker | by_age, 0.4, 0.8) * chemistry.normal(size=count) + 5.2
    spread = chemistry.uniform(0.12, 0.3, count)

    people = _people(settings, rng)
    case, subject = (people["class"] == "case").to_numpy(), pd.factorize(people["subject"])[0]
    pathway = chemistry.integers(_PATHWAYS, size=count)
    own = 0.45 * rng.normal(size=(_PATHWAYS, len(case)))[pathway]
    own += 0.89 * rng.normal(size=(count, len(case)))
    if settings.paired:
        own = 0.6 * own + 0.8 * rng.normal(size=(count, subject.max() + 1))[:, subject]
    patterns: Floats = 1.0 * case[None]
    if not settings.has_cases:
        outcome, patterns = simulated_outcome(settings.outcome, settings.classes, len(case), rng)
        dealt = rng.permutation(len(case))
        told = rng.permutation(len(case)) if settings.shuffle_labels else dealt
        people, patterns = people.drop(columns="class"), patterns[:, dealt]
        for place, (name, cells) in enumerate(outcome.take(told).cells.items(), start=1):
            people.insert(place, name, cells)
    own += shift[:, None] * patterns[role % len(patterns)] + np.outer(by_sex, people["sex"] == "M")
    own += np.outer(by_age, (people["age"] - 50) / 10)
    logs = (level[:, None] + spread[:, None] * own)[compound]

    samples, pooled = _with_pools(people, settings, rng)
    logs = np.hstack([logs, np.repeat(np.log10((10**logs).mean(axis=1))[:, None], pooled, axis=1)])
    logs += (np.array([ion[2] for ion in _IONS])[kind] + chemistry.normal(0, 0.15, len(kind)))[
        :, None
    ]
    batch_shift = spread * chemistry.normal(
        0, 1.0 if settings.confounder == "batch" else 0.2, count
    )
    logs += np.outer(batch_shift[compound], samples["batch"] == "B2")
    logs += rng.normal(0, _ION_NOISE, logs.shape)
    run = (Stream(settings.seed) / "run" / settings.cohort).generator()
    if settings.new_run:
        logs += _RUN_GAIN + (_RUN_EFFECT * spread * run.normal(size=count))[compound, None]
    intensities = np.where(logs > rng.normal(_DETECTION_LIMIT, 0.1, logs.shape), 10**logs, np.nan)

    truth = np.select([shift != 0, by_age, by_sex], ["marker", "age", "sex"], "none")
    variables = _variables(compound, kind, truth[compound], shift[compound], chemistry)
    variables = _measured_anew(variables, run) if settings.new_run else variables
    if settings.shuffle_labels and settings.has_cases:
        shuffled = case[Classes("class", case.astype(int)).donors(subject, rng, 1)[0]]
        samples.loc[people.index, "class"] = np.where(shuffled, "case", "control")
    order = np.argsort(samples["injectionOrder"].to_numpy())
    matrix = pd.DataFrame(
        intensities[:, order].round(), variables.index.rename("dataMatrix"), samples.index[order]
    )
    by_mass = np.argsort(variables["mz"].to_numpy(), kind="stable")
    return Tables(matrix.iloc[by_mass], samples.iloc[order], variables.iloc[by_mass])


def _people(settings: Example, rng: np.random.Generator) -> pd.DataFrame:
    size = settings.samples
    if settings.paired:
        subject, case = np.arange(size) // 2, np.arange(size) % 2 == 1
    else:
        cases = min(max(round(size * settings.case_share), 2), size - 2)
        subject, case = np.arange(size), rng.permutation(size) < cases
    age = rng.normal(50, 9, size)[subject] + (settings.confounder == "age") * 18 * (case - 0.5)
    prefix = "S" if settings.cohort == 1 else f"C{settings.cohort}_S"
    return pd.DataFrame(
        {
            "sampleType": "sample",
            "class": np.where(case, "case", "control"),
            "subject": _numbered(prefix.replace("S", "P"), subject + 1),
            "age": age.clip(18, 90).round(),
            "sex": np.where(rng.random(size)[subject] < 0.5, "F", "M"),
            "batch": np.where(_in_second_batch(case, settings, rng), "B2", "B1"),
        },
        _numbered(prefix, np.arange(size) + 1),
    )


def _in_second_batch(case: Bools, settings: Example, rng: np.random.Generator) -> Bools:
    """Half of each class, or nine in ten cases and one in ten controls."""
    late = np.zeros(len(case), dtype=bool)
    for members, share in ((case, 0.9), (~case, 0.1)):
        wanted = members.sum() * (share if settings.confounder == "batch" else 0.5)
        late[members] = rng.permutation(members.sum()) < round(wanted)
    return late


def _with_pools(
    people: pd.DataFrame, settings: Example, rng: np.random.Generator
) -> tuple[pd.DataFrame, int]:
    """Inject each batch in random order, with a pool before every ten samples."""
    place = np.lexsort((rng.random(len(people)), people["batch"] == "B2")).argsort()
    people = people.assign(injectionOrder=place + place // _POOL_EVERY + 2)
    followed = people.iloc[np.argsort(place)[::_POOL_EVERY]]
    prefix = "QC" if settings.cohort == 1 else f"C{settings.cohort}_QC"
    pools = pd.DataFrame(
        {
            "sampleType": "pool",
            "batch": followed["batch"].to_numpy(),
            "injectionOrder": followed["injectionOrder"].to_numpy() - 1,
        },
        _numbered(prefix, np.arange(len(followed)) + 1),
    )
    return pd.concat([people, pools]).rename_axis("sampleMetadata"), len(pools)


def _variables(
    compound: Ints, kind: Ints, truth: np.ndarray, shift: Floats, rng: np.random.Generator
) -> pd.DataFrame:
    count = compound[-1] + 1
    mz = rng.uniform(90, 800, count)[compound] + np.array([ion[1] for ion in _IONS])[kind]
    rt = rng.uniform(30, 900, count)[compound] + rng.normal(0, 0.3, len(kind))
    names = pd.Series([f"M{m:.0f}T{t:.0f}" for m, t in zip(mz, rt, strict=True)])
    repeat = names.groupby(names).cumcount()  # XCMS numbers the names that would repeat.
    names = names.where(repeat == 0, names + "_" + (repeat + 1).astype(str))
    return pd.DataFrame(
        {
            "mz": mz.round(4),
            "rt": rt.round(1),
            "adduct": np.array([ion[0] for ion in _IONS])[kind],
            "pcgroup": compound + 1,
            "truth": truth,
            "true_effect": shift,
        },
        pd.Index(names, name="variableMetadata"),
    )


def _measured_anew(variables: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    size, compound = len(variables), variables["pcgroup"].to_numpy()
    mz = variables["mz"] * (1 + 1e-6 * rng.normal(4, 1.5, size))
    rt = (
        20 + 650 * (variables["rt"] / 900) ** 1.3 + rng.normal(0, 1.5, compound.max() + 1)[compound]
    )
    ids = pd.Index(
        _numbered("FT", np.argsort(np.argsort(mz.to_numpy())) + 1), name="variableMetadata"
    )
    return variables.assign(mz=mz.round(4), rt=rt.round(1)).set_axis(ids)


def _numbered(prefix: str, numbers: Ints) -> list[str]:
    width = max(2, len(str(numbers.max())))
    return [f"{prefix}{number:0{width}}" for number in numbers]
