"""One function per job: check the options, read, compute. The result writes itself.

Keyword options are those of the command line, with _ for -.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from biosift.core.errors import InputError
from biosift.core.options import Settings, option, refuse_unknown
from biosift.core.parallel import using
from biosift.core.settings import Checking, Contrast, Plotting, Preprocessing, Resources, Seeded
from biosift.core.streams import Stream
from biosift.evaluation.analysis import analyse, checked_design
from biosift.evaluation.confounding import associations
from biosift.pipeline.model import Model, load_model
from biosift.pipeline.preparation import prepare
from biosift.pipeline.recipe import Recipe
from biosift.results.base import Call
from biosift.selectors import selector_class
from biosift.selectors.base import Selector
from biosift.selectors.lists import SYNTAX, labelled, method_text, parse_method
from biosift.study.files.mapping import read_mapping
from biosift.study.files.reading import read_study
from biosift.study.tables import Study

if TYPE_CHECKING:
    from biosift.results.comparison import ComparisonResult
    from biosift.results.example import ExampleResult
    from biosift.results.prediction import PredictionResult
    from biosift.results.selection import SelectionResult
    from biosift.results.simulation import SimulationResult

StudyLike = Study | str | Path
Methods = str | Iterable[str | Selector]


@dataclass(frozen=True, kw_only=True)
class ComparedMethods(Settings):
    methods: tuple[str, ...] = option(("panel", "biosigner", "anova", "lasso"), "Methods", SYNTAX)


@dataclass(frozen=True, kw_only=True)
class SimulatedMethods(Settings):
    methods: tuple[str, ...] = option(
        ("anova:adjustment=none", "anova", "anova:fdr=0.2", "elastic-net", "lasso"),
        "Methods",
        SYNTAX,
    )


def option_groups(job: str, method: str = "") -> list[type[Settings]]:
    """The settings that a job takes, apart from `Resources`."""
    if job == "select":
        return [Contrast, selector_class(method), Preprocessing, Checking, Plotting, Seeded]
    if job == "compare":
        return [Contrast, ComparedMethods, Preprocessing, Checking, Seeded]
    if job == "simulate":
        from biosift.evaluation.simulation import Simulating

        return [Simulating, SimulatedMethods, Contrast, Preprocessing, Seeded]
    if job == "predict":
        from biosift.evaluation.new_samples import Predicting

        return [Predicting]
    from biosift.study.example import Example

    return [Example]


def select(study: StudyLike, method: str | Selector = "panel", **options: Any) -> "SelectionResult":
    """Select features with one method, and validate the selection."""
    from biosift.results.selection import SelectionResult

    if isinstance(method, Selector):
        options, method = method.as_dict() | options, method.name
    settings, resources = take_options("select", options, method)
    contrast, selector, preprocessing, checking, _, seeded = settings
    with using(resources):
        study = _study(study)
        design = checked_design(study, contrast, preprocessing, [selector], may_screen=True)
        analysis = analyse(design, Recipe(preprocessing, selector), checking, seeded.seed)
        call = Call(["select", selector.name], settings, resources, study.sources)
        result = SelectionResult(call, analysis, associations(design, Stream(seeded.seed)))
        result.performance, result.signature  # noqa: B018  Computed here, on the job's threads.
        return result


def compare(study: StudyLike, methods: Methods | None = None, **options: Any) -> "ComparisonResult":
    """Validate several methods on the same folds."""
    from biosift.results.comparison import ComparisonResult

    settings, resources = take_options("compare", options | {"methods": _as_texts(methods)})
    contrast, listed, preprocessing, checking, seeded = settings
    selectors = labelled(map(parse_method, listed.methods))
    with using(resources):
        study = _study(study)
        design = checked_design(study, contrast, preprocessing, selectors.values())
        analyses = {
            label: analyse(design, Recipe(preprocessing, selector), checking, seeded.seed)
            for label, selector in selectors.items()
        }
        call = Call(["compare"], settings, resources, study.sources)
        return ComparisonResult(call, analyses, associations(design, Stream(seeded.seed)))


def simulate(
    study: StudyLike | None = None, methods: Methods | None = None, **options: Any
) -> "SimulationResult":
    """Measure power and false selections. With a study, the design defaults to the spike-in."""
    from biosift.evaluation import simulation
    from biosift.results.simulation import SimulationResult

    if study is not None and options.get("design") is None:
        options["design"] = "spike-in"
    settings, resources = take_options("simulate", options | {"methods": _as_texts(methods)})
    plan, listed, contrast, preprocessing, seeded = settings
    if (plan.design == "spike-in") != (study is not None):
        raise InputError("--design spike-in needs a study, and the other designs take none.")
    if study is None and (idle := [*contrast.changed(), *preprocessing.changed()]):
        raise InputError(
            f"{idle[0][0].flag} concerns a study, and --design {plan.design} has none."
        )
    asked = [parse_method(text) for text in listed.methods]
    sweep = {parse_method(f"elastic-net:mixing={mixing}"): mixing for mixing in plan.mixings}
    selectors = labelled([*asked, *sweep])
    sizes, notes, sources = None, list[str](), dict[str, Path]()
    with using(resources):
        if study is not None:
            study = _study(study)
            design = checked_design(study, contrast, preprocessing, selectors.values())
            cohort, sources = prepare(design.cohort, preprocessing).cohort, dict(study.sources)
            table, notes = simulation.simulate_spikes(cohort, plan, selectors, seeded.seed)
            notes = [f"{design.describe_classes()}.", *study.notes, *design.notes, *notes]
            if not design.subjects.is_doubtful:
                notes += filter(None, [design.subjects.assumption])
        elif plan.design == "sample-size":
            table, sizes = simulation.plan_sample_size(plan, selectors, seeded.seed)
        else:
            table = simulation.simulate_grid(plan, selectors, seeded.seed)
    return SimulationResult(
        Call(["simulate"], settings, resources, sources),
        plan,
        selectors,
        {label: sweep[selector] for label, selector in selectors.items() if selector in sweep},
        [label for label, selector in selectors.items() if selector in asked],
        table.reset_index(drop=True),
        sizes,
        notes,
    )


def predict(
    study: StudyLike,
    model: Model | str | Path,
    mapping: Mapping[str, str] | str | Path | None = None,
    **options: Any,
) -> "PredictionResult":
    """Apply a saved model. `mapping` pairs the model's feature ids with the study's."""
    from biosift.evaluation.prediction import apply_model
    from biosift.results.prediction import PredictionResult

    settings, resources = take_options("predict", options)
    files = {}
    if not isinstance(model, Model):
        files["--model"], model = Path(model), load_model(model)
    if isinstance(mapping, str | Path):
        files["--mapping"] = Path(mapping)
        mapping = read_mapping(mapping, {feature.id for feature in model.features})
    with using(resources):
        study = _study(study)
        prediction = apply_model(study, model, settings[0], mapping or {})
    return PredictionResult(
        Call(["predict"], settings, resources, {**study.sources, **files}), prediction
    )


def example(**options: Any) -> "ExampleResult":
    """Simulate an LC-MS study with known truth."""
    from biosift.results.example import ExampleResult
    from biosift.study.example import simulate_study

    settings, resources = take_options("example", options)
    return ExampleResult(Call(["example"], settings, resources), simulate_study(settings[0]))


def take_options(
    job: str, options: Mapping[str, Any], method: str = ""
) -> tuple[list[Any], Resources]:
    groups, left = option_groups(job, method), dict(options)
    settings, resources = [group.take(left) for group in groups], Resources.take(left)
    refuse_unknown(left, *groups, Resources)
    return settings, resources


def _study(study: StudyLike) -> Study:
    if isinstance(study, str | Path):
        return read_study(study)
    if not isinstance(study, Study):
        raise InputError("Give a folder, or a study from read_study or study_from_frames.")
    return study


def _as_texts(methods: Methods | None) -> str | list[str] | None:
    if methods is None or isinstance(methods, str):
        return methods
    return [method if isinstance(method, str) else method_text(method) for method in methods]
