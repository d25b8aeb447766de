# Written by `python -m scripts.make_stub` from the settings dataclasses. Do not edit.
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from biosift.core.errors import InputError as InputError
from biosift.frontends.estimator import BiosiftSelector as BiosiftSelector
from biosift.pipeline.model import Model as Model
from biosift.pipeline.model import load_model as load_model
from biosift.results.comparison import ComparisonResult
from biosift.results.example import ExampleResult
from biosift.results.imported import ImportResult
from biosift.results.prediction import PredictionResult
from biosift.results.selection import SelectionResult
from biosift.results.simulation import SimulationResult
from biosift.selectors.base import Selector
from biosift.study.files.frames import study_from_frames as study_from_frames
from biosift.study.files.reading import read_study as read_study
from biosift.study.tables import Study as Study

__version__: str

def compare(
    study: Study | str | Path,
    methods: str | Iterable[str | Selector] | None = None,
    *,
    response: str | None = "",
    event: str | None = "",
    case: str | Iterable[str] | None = (),
    control: str | Iterable[str] | None = (),
    subject: str | None = "",
    subset: str | None = "",
    outcome: Literal["auto", "classes", "continuous", "survival"] | None = "auto",
    covariates: str | Iterable[str] | None = (),
    log: Literal["auto", "none", "log10", "log2"] | None = "auto",
    zeros: Literal["auto", "missing", "measured"] | None = "auto",
    impute: Literal["auto", "median", "half-minimum"] | None = "auto",
    normalise: Literal["none", "pqn", "total"] | None = "none",
    max_pool_cv: float | None = 0.0,
    failed_samples: Literal["leave-out", "keep"] | None = "leave-out",
    folds: int | None = 10,
    repeats: str | None = "auto",
    permutations: int | None = 0,
    min_sensitivity: float | None = 0.0,
    min_specificity: float | None = 0.0,
    seed: int | None = 123,
    label_column: str | None = "",
    sheet: str | None = "",
    block: str | None = "",
    first_measure: str | None = "",
    last_measure: str | None = "",
    id_column: str | None = "",
    samples_in: Literal["auto", "rows", "columns"] | None = "auto",
    rt_unit: Literal["auto", "minutes", "seconds"] | None = "auto",
    threads: int | None = 0,
    scheduler: str | None = "",
) -> ComparisonResult:
    """Validate several methods on the same folds.

    Parameters
    ----------
    response
        Class column. The column of sampleMetadata to explain: classes, numbers, or the
        times of an event.
    event
        Event column. For survival: whether the event happened, as 1/0, dead/alive or
        TRUE/FALSE.
    case
        Case class. Makes two classes of several; given alone, all others are the control.
        For survival, the value that is the event.
    control
        Control class. Of two classes, the default is the one named like a control, else the
        first in order.
    subject
        Subject column. For replicates or pairs: samples that share this value stay on one
        side of every split. Without it, they are looked for; 'none' says that there are
        none.
    subset
        Subset of the samples. As column=value, such as set=train. The others are left out.
    outcome
        Kind of outcome. Automatic takes a column of more than six different numbers as
        continuous.
    covariates
        Covariate columns. Comma-separated, such as age,bmi. Each signature is compared with
        a model of these alone.
    methods
        Methods. Comma-separated. Options follow colons:
        vip:threshold=1.5,rfe:classifiers=svm+plsda.
    log
        Logarithm. Automatic takes log10 of raw intensities, and leaves logged or scaled
        values alone.
    zeros
        Zeros. xcms and MZmine write 0 for a peak that they did not find.
    impute
        Missing values. Automatic tells, for each feature, values too low to detect from
        values lost at random.
    normalise
        Normalisation. Corrects each sample for its dilution, as urine needs.
    max_pool_cv
        Largest CV in the pools. Features that vary more are excluded. 30 and 0.3 both mean
        30%; 0 keeps all.
    failed_samples
        Failed samples. Those with a small fraction of the usual signal, or of the usual
        detected features.
    folds
        Validation folds. The whole selection is repeated in each fold and scored on the
        samples left out. 0 turns validation off.
    repeats
        Repeats of the folds. From 1 to 100. 'auto' deals them anew only while the result is
        in doubt.
    permutations
        Label permutations. For an exact p-value, such as 999. At 0, they run only when the
        verdict needs them.
    min_sensitivity
        Least sensitivity. Sets the cut-off to find this share of the cases, such as 0.9 or
        90. 0 weighs both classes alike.
    min_specificity
        Least specificity. Sets the cut-off to clear this share of the controls instead.
    seed
        Seed. The same seed gives the same tables.
    label_column
        Column of names. Of variableMetadata: what sentences and figures call a feature.
        Without it, a column such as 'name' or 'gene' is used; 'none' keeps the ids.
    sheet
        Sheet. The one with the measures, if a workbook has several.
    block
        Intensity block. Such as Raw abundance or LFQ intensity, if the file has several.
    first_measure
        First measure. The name of the column, or row, at which the metadata has ended.
    last_measure
        Last measure. The name of the column, or row, after which more metadata follows.
    id_column
        Id column. The column that names the file's rows. Its repeats get a number.
    samples_in
        Samples are in. Automatic goes by the layout, the metadata's ids and the columns'
        names.
    rt_unit
        Unit of retention time. In the file. Minutes become W4M's seconds. Automatic
        converts where the file names them.
    threads
        Threads. 0 uses every usable core.
    scheduler
        Dask scheduler. Its address. Folds, permutations and replicates are sent there.
    """

def example(
    *,
    seed: int | None = 123,
    samples: int | None = 80,
    features: int | None = 300,
    markers: int | None = 3,
    effect: float | None = 1.5,
    outcome: Literal["auto", "classes", "continuous", "survival"] | None = "auto",
    classes: int | None = 2,
    case_share: float | None = 0.5,
    paired: bool | None = False,
    confounder: Literal["none", "age", "batch"] | None = "none",
    no_signal: bool | None = False,
    shuffle_labels: bool | None = False,
    cohort: int | None = 1,
    new_run: bool | None = False,
) -> ExampleResult:
    """Simulate an LC-MS study with known truth.

    Parameters
    ----------
    seed
        Seed. The same seed gives the same tables.
    samples
        Samples. Cases and controls together. A pool is added for every ten.
    features
        Features. Each compound gives one to five ions.
    markers
        True markers. Compounds that follow the outcome.
    effect
        Effect size. The markers' shift, in standard deviations.
    outcome
        Kind of outcome. Automatic is classes.
    classes
        Classes. With more than two, a marker is shifted in one.
    case_share
        Share of cases.
    paired
        Paired. Each subject gives a control and a case sample.
    confounder
        Confounder. Makes the cases older, or measures them mostly in the second batch.
    no_signal
        No signal. No compound differs by class.
    shuffle_labels
        Shuffle the labels. The same study with its classes dealt out at random.
    cohort
        Cohort. Another number gives new samples with the same markers.
    new_run
        Measured in another run. Other feature ids, a shorter gradient, a mass offset and a
        batch effect.
    """

def import_study(
    study: Study | str | Path,
    sample_metadata: str | Path | None = None,
    variable_metadata: str | Path | None = None,
    *,
    sheet: str | None = "",
    block: str | None = "",
    first_measure: str | None = "",
    last_measure: str | None = "",
    id_column: str | None = "",
    samples_in: Literal["auto", "rows", "columns"] | None = "auto",
    rt_unit: Literal["auto", "minutes", "seconds"] | None = "auto",
    threads: int | None = 0,
    scheduler: str | None = "",
) -> ImportResult:
    """Turn an export, or a matrix with its metadata, into W4M's three tables.

    Parameters
    ----------
    sheet
        Sheet. The one with the measures, if a workbook has several.
    block
        Intensity block. Such as Raw abundance or LFQ intensity, if the file has several.
    first_measure
        First measure. The name of the column, or row, at which the metadata has ended.
    last_measure
        Last measure. The name of the column, or row, after which more metadata follows.
    id_column
        Id column. The column that names the file's rows. Its repeats get a number.
    samples_in
        Samples are in. Automatic goes by the layout, the metadata's ids and the columns'
        names.
    rt_unit
        Unit of retention time. In the file. Minutes become W4M's seconds. Automatic
        converts where the file names them.
    threads
        Threads. 0 uses every usable core.
    scheduler
        Dask scheduler. Its address. Folds, permutations and replicates are sent there.
    """

def predict(
    study: Study | str | Path,
    model: Model | str | Path,
    mapping: Mapping[str, str] | str | Path | None = None,
    *,
    response: str | None = "",
    event: str | None = "",
    case: str | Iterable[str] | None = (),
    control: str | Iterable[str] | None = (),
    subject: str | None = "",
    subset: str | None = "",
    align: Literal["auto", "none", "level", "features"] | None = "auto",
    ppm: float | None = 30.0,
    rt_tolerance: float | None = 0.0,
    models: str | Iterable[str] | None = (),
    label_column: str | None = "",
    sheet: str | None = "",
    block: str | None = "",
    first_measure: str | None = "",
    last_measure: str | None = "",
    id_column: str | None = "",
    samples_in: Literal["auto", "rows", "columns"] | None = "auto",
    rt_unit: Literal["auto", "minutes", "seconds"] | None = "auto",
    threads: int | None = 0,
    scheduler: str | None = "",
) -> PredictionResult:
    """Apply a saved model. `mapping` pairs the model's feature ids with the study's.

    Parameters
    ----------
    response
        Class column. Only if its name differs from the training one.
    event
        Event column. Only if its name differs from the training one.
    case
        Case class. Only if the new cohort spells it differently.
    control
        Control class. Only if the new cohort spells it differently.
    subject
        Subject column. Only if its name differs from the training one, or there was none.
    subset
        Subset of the samples. As column=value, such as set=train. The others are left out.
    align
        Align the intensities. Automatic corrects a clear shift of the overall level.
        Aligning each feature assumes about the same share of cases as in training.
    ppm
        Largest mass difference, in ppm. For matching features by m/z and retention time.
    rt_tolerance
        Largest retention time difference. After the gradients are aligned, in the new
        table's unit. At 0, it is learned.
    models
        Models to apply. Comma-separated names. The default is those that were selected.
    label_column
        Column of names. Of variableMetadata: what sentences and figures call a feature.
        Without it, a column such as 'name' or 'gene' is used; 'none' keeps the ids.
    sheet
        Sheet. The one with the measures, if a workbook has several.
    block
        Intensity block. Such as Raw abundance or LFQ intensity, if the file has several.
    first_measure
        First measure. The name of the column, or row, at which the metadata has ended.
    last_measure
        Last measure. The name of the column, or row, after which more metadata follows.
    id_column
        Id column. The column that names the file's rows. Its repeats get a number.
    samples_in
        Samples are in. Automatic goes by the layout, the metadata's ids and the columns'
        names.
    rt_unit
        Unit of retention time. In the file. Minutes become W4M's seconds. Automatic
        converts where the file names them.
    threads
        Threads. 0 uses every usable core.
    scheduler
        Dask scheduler. Its address. Folds, permutations and replicates are sent there.
    """

def select(
    study: Study | str | Path,
    method: str | Selector = "panel",
    *,
    response: str | None = "",
    event: str | None = "",
    case: str | Iterable[str] | None = (),
    control: str | Iterable[str] | None = (),
    subject: str | None = "",
    subset: str | None = "",
    outcome: Literal["auto", "classes", "continuous", "survival"] | None = "auto",
    covariates: str | Iterable[str] | None = (),
    max_features: int | None = 12,
    group_column: str | None = "",
    max_correlation: float | None = 0.8,
    alpha: float | None = 0.05,
    log: Literal["auto", "none", "log10", "log2"] | None = "auto",
    zeros: Literal["auto", "missing", "measured"] | None = "auto",
    impute: Literal["auto", "median", "half-minimum"] | None = "auto",
    normalise: Literal["none", "pqn", "total"] | None = "none",
    max_pool_cv: float | None = 0.0,
    failed_samples: Literal["leave-out", "keep"] | None = "leave-out",
    folds: int | None = 10,
    repeats: str | None = "auto",
    permutations: int | None = 0,
    min_sensitivity: float | None = 0.0,
    min_specificity: float | None = 0.0,
    max_boxplots: int | None = 12,
    seed: int | None = 123,
    label_column: str | None = "",
    sheet: str | None = "",
    block: str | None = "",
    first_measure: str | None = "",
    last_measure: str | None = "",
    id_column: str | None = "",
    samples_in: Literal["auto", "rows", "columns"] | None = "auto",
    rt_unit: Literal["auto", "minutes", "seconds"] | None = "auto",
    threads: int | None = 0,
    scheduler: str | None = "",
    classifiers: Literal["plsda", "randomforest", "svm"]
    | str
    | Iterable[Literal["plsda", "randomforest", "svm"]]
    | None = None,
    bootstraps: int | None = 50,
    trees: int | None = 500,
    svm_ranking: Literal["weight", "variance"] | None = "weight",
    tier: Literal["S", "SA"] | None = "S",
    shuffles: int | None = 1,
    fixed_ranks: bool | None = False,
    test: Literal["auto", "anova", "welch", "mann-whitney", "paired-t", "wilcoxon"] | None = "auto",
    adjustment: Literal["bh", "by", "holm", "hochberg", "bonferroni", "none"] | None = "bh",
    fdr: float | None = 0.05,
    max_draws: int | None = 320000,
    max_error: float | None = 0.2,
    credit: Literal["survivors", "all"] | None = "survivors",
    min_mean: float | None = 0.0,
    min_fold_change: float | None = 1.0,
    max_p: float | None = 1.0,
    penalty_rule: Literal["min", "1se"] | None = "min",
    mixing: float | None = 0.5,
    threshold: float | None = 1.0,
    sparsities: float | str | Iterable[float] | None = (
        0.1,
        0.2,
        0.3,
        0.4,
        0.5,
        0.6,
        0.7,
        0.8,
        0.9,
    ),
    max_components: int | None = 5,
    features: str | Iterable[str] | None = (),
) -> SelectionResult:
    """Select features with one method, and validate the selection.

    Parameters
    ----------
    response
        Class column. The column of sampleMetadata to explain: classes, numbers, or the
        times of an event.
    event
        Event column. For survival: whether the event happened, as 1/0, dead/alive or
        TRUE/FALSE.
    case
        Case class. Makes two classes of several; given alone, all others are the control.
        For survival, the value that is the event.
    control
        Control class. Of two classes, the default is the one named like a control, else the
        first in order.
    subject
        Subject column. For replicates or pairs: samples that share this value stay on one
        side of every split. Without it, they are looked for; 'none' says that there are
        none.
    subset
        Subset of the samples. As column=value, such as set=train. The others are left out.
    outcome
        Kind of outcome. Automatic takes a column of more than six different numbers as
        continuous.
    covariates
        Covariate columns. Comma-separated, such as age,bmi. Each signature is compared with
        a model of these alone.
    max_features
        For panel. Most features. The panel is smaller when further features are noise, or
        add nothing.
    group_column
        For panel. Compound column. A column of variableMetadata. Features that share a
        value are one entry. A column named pcgroup is used unasked.
    max_correlation
        For panel. Near-duplicate correlation. Features more correlated than this within the
        classes are one entry.
    alpha
        For panel. Risk of a panel of noise. The chance of selecting anything when no
        feature is related to the outcome.
    alpha
        For biosigner. Significance threshold. Features count when shuffling them fails to
        lower accuracy in at most this share of the bootstraps.
    log
        Logarithm. Automatic takes log10 of raw intensities, and leaves logged or scaled
        values alone.
    zeros
        Zeros. xcms and MZmine write 0 for a peak that they did not find.
    impute
        Missing values. Automatic tells, for each feature, values too low to detect from
        values lost at random.
    normalise
        Normalisation. Corrects each sample for its dilution, as urine needs.
    max_pool_cv
        Largest CV in the pools. Features that vary more are excluded. 30 and 0.3 both mean
        30%; 0 keeps all.
    failed_samples
        Failed samples. Those with a small fraction of the usual signal, or of the usual
        detected features.
    folds
        Validation folds. The whole selection is repeated in each fold and scored on the
        samples left out. 0 turns validation off.
    repeats
        Repeats of the folds. From 1 to 100. 'auto' deals them anew only while the result is
        in doubt.
    permutations
        Label permutations. For an exact p-value, such as 999. At 0, they run only when the
        verdict needs them.
    min_sensitivity
        Least sensitivity. Sets the cut-off to find this share of the cases, such as 0.9 or
        90. 0 weighs both classes alike.
    min_specificity
        Least specificity. Sets the cut-off to clear this share of the controls instead.
    max_boxplots
        Most single boxplots. The best-ranked selected features get a picture of their own.
    seed
        Seed. The same seed gives the same tables.
    label_column
        Column of names. Of variableMetadata: what sentences and figures call a feature.
        Without it, a column such as 'name' or 'gene' is used; 'none' keeps the ids.
    sheet
        Sheet. The one with the measures, if a workbook has several.
    block
        Intensity block. Such as Raw abundance or LFQ intensity, if the file has several.
    first_measure
        First measure. The name of the column, or row, at which the metadata has ended.
    last_measure
        Last measure. The name of the column, or row, after which more metadata follows.
    id_column
        Id column. The column that names the file's rows. Its repeats get a number.
    samples_in
        Samples are in. Automatic goes by the layout, the metadata's ids and the columns'
        names.
    rt_unit
        Unit of retention time. In the file. Minutes become W4M's seconds. Automatic
        converts where the file names them.
    threads
        Threads. 0 uses every usable core.
    scheduler
        Dask scheduler. Its address. Folds, permutations and replicates are sent there.
    classifiers
        For biosigner. Classifiers. Each gives its own signature.
    classifiers
        For rfe. Classifiers. Each gives its own signature.
    bootstraps
        For biosigner and rfe. Bootstraps. Resamples in each round.
    trees
        For biosigner and rfe. Trees per forest. Bootstraps of few features or many samples
        need, and get, fewer.
    svm_ranking
        For biosigner and rfe. SVM ranking. R biosigner multiplies by the variance, which
        depends on the units but is steadier on unlogged microarrays.
    tier
        For biosigner. Tiers in the signature. S passed every round. A passed all but the
        last.
    shuffles
        For biosigner. Shuffles per bootstrap. More make the test of significance steadier.
    fixed_ranks
        For biosigner. Rank with one model. Rank features on all samples, not in each
        bootstrap.
    test
        For anova. Test. The first two adjust for covariates. The paired tests need a
        subject column.
    adjustment
        For anova. Correction for multiple tests.
    fdr
        For anova. Threshold. On the corrected p-value, or on the raw one without.
    max_draws
        For ppea. Most draws. It stops earlier once the ranking settles, or if too few
        succeed.
    max_error
        For ppea. Error limit. The balanced error below which a draw succeeds and a final
        model is accepted.
    credit
        For ppea. Credit for a success. Which of a successful draw's features gain
        predictive power.
    min_mean
        For ppea. Pre-filter: least mean level. On the scale of the data matrix. 0 turns it
        off.
    min_fold_change
        For ppea. Pre-filter: least fold change. Between the class means of unlogged input,
        either way. The paper uses 1.5; 1 is off.
    max_p
        For ppea. Pre-filter: largest t-test p. The paper uses 0.05; 1 turns it off.
    penalty_rule
        For lasso, elastic-net and ridge. Choice of penalty. The one-standard-error rule
        selects fewer features.
    mixing
        For elastic-net. Mixing. 0 is ridge and 1 is the lasso.
    threshold
        For vip. VIP threshold. 1 and 1.5 are usual.
    sparsities
        For splsda. Sparsities to try. Comma-separated values of eta. A higher one keeps
        fewer features.
    max_components
        For splsda. Most components.
    features
        For fixed. Features. Comma-separated ids or names, as from a paper or another
        cohort.
    """

def simulate(
    study: Study | str | Path | None = None,
    methods: str | Iterable[str | Selector] | None = None,
    *,
    design: Literal["kirpich", "sample-size", "spike-in"] | None = "kirpich",
    outcome: Literal["auto", "classes", "continuous", "survival"] | None = "auto",
    classes: int | None = 2,
    replicates: int | None = 100,
    samples: int | str | Iterable[int] | None = (10, 20, 30, 50, 100),
    features: int | str | Iterable[int] | None = (205,),
    correlations: float | str | Iterable[float] | None = (0.4,),
    effects: float | str | Iterable[float] | None = (0.2, 0.5, 0.8),
    mixings: float | str | Iterable[float] | None = (),
    shifted: int | None = 4,
    block_share: float | None = 0.1707,
    mean_shape: float | None = 50.0,
    effect: float | None = 0.8,
    power: float | None = 0.8,
    max_samples: int | None = 1000,
    scale: Literal["auto", "raw", "log10", "log2"] | None = "auto",
    response: str | None = "",
    event: str | None = "",
    case: str | Iterable[str] | None = (),
    control: str | Iterable[str] | None = (),
    subject: str | None = "",
    subset: str | None = "",
    covariates: str | Iterable[str] | None = (),
    log: Literal["auto", "none", "log10", "log2"] | None = "auto",
    zeros: Literal["auto", "missing", "measured"] | None = "auto",
    impute: Literal["auto", "median", "half-minimum"] | None = "auto",
    normalise: Literal["none", "pqn", "total"] | None = "none",
    max_pool_cv: float | None = 0.0,
    failed_samples: Literal["leave-out", "keep"] | None = "leave-out",
    seed: int | None = 123,
    sheet: str | None = "",
    block: str | None = "",
    first_measure: str | None = "",
    last_measure: str | None = "",
    id_column: str | None = "",
    samples_in: Literal["auto", "rows", "columns"] | None = "auto",
    rt_unit: Literal["auto", "minutes", "seconds"] | None = "auto",
    threads: int | None = 0,
    scheduler: str | None = "",
) -> SimulationResult:
    """Measure power and false selections. With a study, the design defaults to the spike-in.

    Parameters
    ----------
    design
        Question.
    outcome
        Kind of outcome. Automatic is classes.
    outcome
        Kind of outcome. Automatic takes a column of more than six different numbers as
        continuous.
    classes
        Classes. Of equal size. A marker is shifted in one.
    replicates
        Simulated studies. For each scenario. More narrow the intervals.
    samples
        Sample sizes. Comma-separated totals over all classes.
    features
        Features measured. Such as the ions in your data matrix. Several numbers, with
        commas, are tried in turn.
    correlations
        Correlation of related features. Between the markers and the features that move with
        them, such as those of one pathway.
    effects
        Effect sizes. The markers' shifts in standard deviations, comma-separated. Each gets
        a block.
    mixings
        Elastic-net mixings to sweep. Comma-separated, from 0 to 1.
    shifted
        True markers. How many features really differ, for each effect size.
    block_share
        Share of related features. Those that are correlated with the markers.
    mean_shape
        Evenness of the levels. The shape of the gamma that the features' means follow.
    effect
        Effect size to detect. In standard deviations, between the classes or between
        subjects one standard deviation above and below the mean outcome: 0.5 is modest, 0.8
        large.
    power
        Wanted power. The share of the true markers that a planned study should find.
    max_samples
        Largest study to try. When planning a sample size.
    scale
        Scale of the intensities. Of a study to spike. Auto takes logarithms up to 15 for
        log10, and larger ones for log2.
    methods
        Methods. By default Panel for a sample size, and else Kirpich's five. Comma-
        separated. Options follow colons: vip:threshold=1.5,rfe:classifiers=svm+plsda.
    response
        Class column. The column of sampleMetadata to explain: classes, numbers, or the
        times of an event.
    event
        Event column. For survival: whether the event happened, as 1/0, dead/alive or
        TRUE/FALSE.
    case
        Case class. Makes two classes of several; given alone, all others are the control.
        For survival, the value that is the event.
    control
        Control class. Of two classes, the default is the one named like a control, else the
        first in order.
    subject
        Subject column. For replicates or pairs: samples that share this value stay on one
        side of every split. Without it, they are looked for; 'none' says that there are
        none.
    subset
        Subset of the samples. As column=value, such as set=train. The others are left out.
    covariates
        Covariate columns. Comma-separated, such as age,bmi. Each signature is compared with
        a model of these alone.
    log
        Logarithm. Automatic takes log10 of raw intensities, and leaves logged or scaled
        values alone.
    zeros
        Zeros. xcms and MZmine write 0 for a peak that they did not find.
    impute
        Missing values. Automatic tells, for each feature, values too low to detect from
        values lost at random.
    normalise
        Normalisation. Corrects each sample for its dilution, as urine needs.
    max_pool_cv
        Largest CV in the pools. Features that vary more are excluded. 30 and 0.3 both mean
        30%; 0 keeps all.
    failed_samples
        Failed samples. Those with a small fraction of the usual signal, or of the usual
        detected features.
    seed
        Seed. The same seed gives the same tables.
    sheet
        Sheet. The one with the measures, if a workbook has several.
    block
        Intensity block. Such as Raw abundance or LFQ intensity, if the file has several.
    first_measure
        First measure. The name of the column, or row, at which the metadata has ended.
    last_measure
        Last measure. The name of the column, or row, after which more metadata follows.
    id_column
        Id column. The column that names the file's rows. Its repeats get a number.
    samples_in
        Samples are in. Automatic goes by the layout, the metadata's ids and the columns'
        names.
    rt_unit
        Unit of retention time. In the file. Minutes become W4M's seconds. Automatic
        converts where the file names them.
    threads
        Threads. 0 uses every usable core.
    scheduler
        Dask scheduler. Its address. Folds, permutations and replicates are sent there.
    """

__all__ = [
    "BiosiftSelector",
    "InputError",
    "Model",
    "Study",
    "compare",
    "example",
    "import_study",
    "load_model",
    "predict",
    "read_study",
    "select",
    "simulate",
    "study_from_frames",
]
