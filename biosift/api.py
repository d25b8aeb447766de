"""One function per job: check the options, read, compute. The result writes itself.

Keyword options are those of the command line, with _ for -.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.core.options import Settings, option, refuse_unknown
from biosift.core.parallel import using
from biosift.core.settings import (
    Checking,
    Contrast,
    Naming,
    Plotting,
    Preprocessing,
    Resources,
    Seeded,
)
from biosift.evaluation.analysis import Analysis, analyse, checked_design
from biosift.evaluation.comparison import Comparison
from biosift.pipeline.model import Model, load_model
from biosift.results.base import Call
from biosift.selectors import selector_class
from biosift.selectors.base import Selector
from biosift.selectors.lists import SYNTAX, labelled, parse_method, spell_method
from biosift.study.files.choices import Reading
from biosift.study.files.mapping import read_mapping
from biosift.study.files.reading import read_study
from biosift.study.labels import with_labels
from biosift.study.tables import Study

if TYPE_CHECKING:
    from biosift.results.comparison import ComparisonResult
    from biosift.results.example import ExampleResult
    from biosift.results.imported import ImportResult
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
        (), "Methods", f"By default Panel for a sample size, and else Kirpich's five. {SYNTAX}"
    )


def option_groups(job: str, method: str | Selector = "") -> list[type[Settings]]:
    """The settings that a job takes, apart from `Resources`, and `Reading` for its study."""
    if job == "select":
        kind = selector_class(method) if isinstance(method, str) else type(method)
        return [Contrast, kind, Preprocessing, Checking, Plotting, Seeded, Naming]
    if job == "compare":
        return [Contrast, ComparedMethods, Preprocessing, Checking, Seeded, Naming]
    if job == "simulate":
        from biosift.evaluation.simulation_settings import Simulating

        return [Simulating, SimulatedMethods, Contrast, Preprocessing, Seeded]
    if job == "predict":
        from biosift.evaluation.new_samples import Predicting

        return [Predicting, Naming]
    if job == "import":
        return [Reading]
    from biosift.study.example import Example

    return [Example]


def select(study: StudyLike, method: str | Selector = "panel", **options: Any) -> "SelectionResult":
    """Select features with one method, and validate the selection."""
    from biosift.results.selection import SelectionResult

    options = options if isinstance(method, str) else method.as_dict() | options
    settings, resources = take_options("select", options, method)
    contrast, selector, preprocessing, checking, _, seeded, naming = settings
    with using(resources):
        study = with_labels(_study(study, options), naming.label_column)
        (analysis,) = analyse(study, contrast, preprocessing, [selector], checking, seeded.seed)
        call = _call(["select", selector.name], _as_run(settings, analysis), resources, study)
        result = SelectionResult(call, analysis)
        result.performance, result.signature  # noqa: B018  Computed here, on the job's threads.
        return result


def compare(study: StudyLike, methods: Methods | None = None, **options: Any) -> "ComparisonResult":
    """Validate several methods on the same folds."""
    from biosift.results.comparison import ComparisonResult

    settings, resources, listed = _take_methods("compare", options, methods)
    (contrast, _, preprocessing, checking, seeded, naming), selectors = settings, labelled(listed)
    with using(resources):
        study, own = (
            with_labels(_study(study, options), naming.label_column),
            list(selectors.values()),
        )
        analyses = analyse(study, contrast, preprocessing, own, checking, seeded.seed)
    call = _call(["compare"], _as_run(settings, analyses[0]), resources, study)
    return ComparisonResult(call, Comparison.of(selectors, analyses))


def simulate(
    study: StudyLike | None = None, methods: Methods | None = None, **options: Any
) -> "SimulationResult":
    """Measure power and false selections. With a study, the design defaults to the spike-in."""
    from biosift.evaluation.simulation import run_simulation
    from biosift.results.simulation import SimulationResult

    if study is not None and options.get("design") is None:
        options["design"] = "spike-in"
    settings, resources, asked = _take_methods("simulate", options, methods)
    plan, _, contrast, preprocessing, seeded = settings
    if (plan.design == "spike-in") != (study is not None):
        raise InputError(f"{named('design', 'spike-in')} needs a study, and the others take none.")
    if study is None and (idle := [*contrast.changed(), *preprocessing.changed()]):
        raise InputError(f"{named(idle[0][0].name)} concerns a study, and this question has none.")
    asked = asked or list(map(parse_method, plan.default_methods))
    with using(resources):
        design = None
        if study is not None:
            study = _study(study, options)
            design = checked_design(study, contrast, preprocessing, asked)
        run = run_simulation(plan, asked, preprocessing, design, seeded.seed)
    call = _call(["simulate"], settings, resources, design.study if design else None)
    return SimulationResult(call, run)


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
        files["model"], model = Path(model), load_model(model)
    if isinstance(mapping, str | Path):
        files["mapping"] = Path(mapping)
        mapping = read_mapping(mapping, {own.id for own in (*model.features, *model.reference)})
    with using(resources):
        study = with_labels(_study(study, options), settings[1].label_column)
        prediction = apply_model(study, model, settings[0], mapping or {})
        prediction = replace(prediction, renames=bool(settings[1].label_column))
    return PredictionResult(_call(["predict"], settings, resources, study, **files), prediction)


def import_study(
    study: StudyLike,
    sample_metadata: str | Path | None = None,
    variable_metadata: str | Path | None = None,
    **options: Any,
) -> "ImportResult":
    """Turn an export, or a matrix with its metadata, into W4M's three tables."""
    from biosift.results.imported import ImportResult

    settings, resources = take_options("import", options)
    with using(resources):
        study = _study(
            study, options, sample_metadata=sample_metadata, variable_metadata=variable_metadata
        )
    settings = [study.reading] if study.reading.changed() else settings
    return ImportResult(Call(["import"], settings, resources, study.sources), study)


def example(**options: Any) -> "ExampleResult":
    """Simulate an LC-MS study with known truth."""
    from biosift.results.example import ExampleResult
    from biosift.study.example import simulate_study

    settings, resources = take_options("example", options)
    return ExampleResult(Call(["example"], settings, resources), simulate_study(settings[0]))


def take_options(
    job: str, options: Mapping[str, Any], method: str | Selector = ""
) -> tuple[list[Any], Resources]:
    groups, left = option_groups(job, method), dict(options)
    settings, resources = [group.take(left) for group in groups], Resources.take(left)
    if job != "example":
        Reading.take(left)
    refuse_unknown(left, *groups, Resources)
    return settings, resources


def _as_run(settings: list[Any], analysis: Analysis) -> list[Any]:
    """A small class allows fewer folds than were asked for."""
    ran = {"folds": analysis.validation.fold_count} if analysis.validation else {}
    return [
        Checking.take(own.as_dict() | ran) if isinstance(own, Checking) else own for own in settings
    ]


def _study(study: StudyLike, options: Mapping[str, Any], **tables: str | Path | None) -> Study:
    reading = Reading.take(dict(options))
    if isinstance(study, str | Path):
        return read_study(study, **tables, **reading.as_dict())
    if not isinstance(study, Study):
        raise InputError("Give a file, a folder, or a study from read_study or study_from_frames.")
    if reading.changed() or any(tables.values()):
        raise InputError("This study has been read already.", "Give those options to read_study.")
    return study


def _call(
    words: list[str], settings: list[Any], resources: Resources, study: Study | None, **files: Path
) -> Call:
    """What the user said of the study's file is needed to run the job again."""
    reading = [study.reading] if study and study.reading.changed() else []
    return Call(
        words, [*settings, *reading], resources, {**(study.sources if study else {}), **files}
    )


def _take_methods(
    job: str, options: dict[str, Any], methods: Methods | None
) -> tuple[list[Any], Resources, list[Selector]]:
    """The settings hold the methods as text. A selector that came as an object runs as it is."""
    given = (
        [] if methods is None else methods.split(",") if isinstance(methods, str) else [*methods]
    )
    texts = [method if isinstance(method, str) else spell_method(method) for method in given]
    settings, resources = take_options(
        job, options | {"methods": None if methods is None else texts}
    )
    listed = [own for own in given if str(own).strip()] or settings[1].methods
    return settings, resources, [parse_method(m) if isinstance(m, str) else m for m in listed]
