# Written by `make forms` from source.yml. Do not edit.
class: GalaxyWorkflow
label: 'biosift: train and validate'
doc: Finds a panel in one cohort, and measures it on another without refitting.
license: MIT
creator:
- class: Organization
  name: The biosift contributors
inputs:
  Training dataMatrix:
    type: data
    doc: The first cohort's intensities.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 0
  Training sampleMetadata:
    type: data
    doc: The first cohort's samples.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 130
  Training variableMetadata:
    type: data
    doc: The first cohort's features.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 260
  Validation dataMatrix:
    type: data
    doc: The second cohort's intensities.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 390
  Validation sampleMetadata:
    type: data
    doc: The second cohort's samples, with their classes.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 520
  Validation variableMetadata:
    type: data
    optional: true
    doc: The second cohort's features, if they have other ids.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 650
  Mapping table:
    type: data
    optional: true
    doc: Pairs of ids, which override the automatic matching.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 780
  Class column:
    type: text
    doc: 'The column of sampleMetadata to explain: classes, numbers, or the times of an event.'
    optional: false
    position:
      left: 0
      top: 880
  Event column:
    type: text
    doc: 'For survival: whether the event happened, as 1/0, dead/alive or TRUE/FALSE.'
    optional: true
    position:
      left: 0
      top: 980
  Subject column:
    type: text
    doc: 'For replicates or pairs: samples that share this value stay on one side of every split. Without
      it, they are looked for; ''none'' says that there are none.'
    optional: true
    position:
      left: 0
      top: 1080
  Covariate columns:
    type: text
    doc: Comma-separated, such as age,bmi. Each signature is compared with a model of these alone.
    optional: true
    position:
      left: 0
      top: 1180
  Logarithm:
    type: text
    doc: Automatic takes log10 of raw intensities, and leaves logged or scaled values alone.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1280
  Kind of outcome:
    type: text
    doc: Automatic takes a column of more than six different numbers as continuous.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1380
  Case class:
    type: text
    doc: Makes two classes of several; given alone, all others are the control. For survival, the value
      that is the event.
    optional: true
    position:
      left: 0
      top: 1480
  Control class:
    type: text
    doc: Of two classes, the default is the one named like a control, else the first in order.
    optional: true
    position:
      left: 0
      top: 1580
  Subset of the samples:
    type: text
    doc: As column=value, such as set=train. The others are left out.
    optional: true
    position:
      left: 0
      top: 1680
  Zeros:
    type: text
    doc: xcms and MZmine write 0 for a peak that they did not find.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1810
  Missing values:
    type: text
    doc: Automatic tells, for each feature, values too low to detect from values lost at random.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1910
  Normalisation:
    type: text
    doc: Corrects each sample for its dilution, as urine needs.
    default: none
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 2010
  Largest CV in the pools:
    type: float
    doc: Features that vary more are excluded. 30 and 0.3 both mean 30%; 0 keeps all.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 2110
  Failed samples:
    type: text
    doc: Those with a small fraction of the usual signal, or of the usual detected features.
    default: leave-out
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 2240
  Validation folds:
    type: int
    doc: The whole selection is repeated in each fold and scored on the samples left out. 0 turns validation
      off.
    default: 10
    optional: false
    position:
      left: 0
      top: 2340
  Repeats of the folds:
    type: text
    doc: From 1 to 100. 'auto' deals them anew only while the result is in doubt.
    default: auto
    optional: false
    position:
      left: 0
      top: 2440
  Label permutations:
    type: int
    doc: For an exact p-value, such as 999. At 0, they run only when the verdict needs them.
    default: 0
    optional: false
    position:
      left: 0
      top: 2570
  Least sensitivity:
    type: float
    doc: Sets the cut-off to find this share of the cases, such as 0.9 or 90. 0 weighs both classes alike.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 2700
  Least specificity:
    type: float
    doc: Sets the cut-off to clear this share of the controls instead.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 2800
  Seed:
    type: int
    doc: The same seed gives the same tables.
    default: 123
    optional: false
    position:
      left: 0
      top: 2900
  Validation class column:
    type: text
    doc: Only if its name differs from the training one.
    optional: true
    position:
      left: 0
      top: 3000
  Validation event column:
    type: text
    doc: Only if its name differs from the training one.
    optional: true
    position:
      left: 0
      top: 3130
  Validation case class:
    type: text
    doc: Only if the new cohort spells it differently.
    optional: true
    position:
      left: 0
      top: 3260
  Validation control class:
    type: text
    doc: Only if the new cohort spells it differently.
    optional: true
    position:
      left: 0
      top: 3390
  Validation subject column:
    type: text
    doc: Only if its name differs from the training one, or there was none.
    optional: true
    position:
      left: 0
      top: 3520
  Validation subset of the samples:
    type: text
    doc: As column=value, such as set=train. The others are left out.
    optional: true
    position:
      left: 0
      top: 3650
  Validation align the intensities:
    type: text
    doc: Automatic corrects a clear shift of the overall level. Aligning each feature assumes about the
      same share of cases as in training.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 3780
  Validation largest mass difference, in ppm:
    type: float
    doc: For matching features by m/z and retention time.
    default: 30.0
    optional: false
    position:
      left: 0
      top: 3910
  Validation largest retention time difference:
    type: float
    doc: After the gradients are aligned, in the new table's unit. At 0, it is learned.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 4070
  Validation models to apply:
    type: text
    doc: Comma-separated names. The default is those that were selected.
    optional: true
    position:
      left: 0
      top: 4230
  Validation column of names:
    type: text
    doc: 'Of variableMetadata: what sentences and figures call a feature. Without it, a column such as
      ''name'' or ''gene'' is used; ''none'' keeps the ids.'
    optional: true
    position:
      left: 0
      top: 4360
outputs:
  Training report:
    outputSource: Find a panel/report
  Signature:
    outputSource: Find a panel/signature
  Model:
    outputSource: Find a panel/model
  Validation report:
    outputSource: Validate it/report
  Validation performance:
    outputSource: Validate it/performance
  Predictions:
    outputSource: Validate it/sampleMetadata_out
steps:
  Find a panel:
    doc: Finds the panel in the first cohort, and saves its model.
    tool_id: biosift_panel
    tool_version: 0.2.0+galaxy0
    in:
      dataMatrix_in: Training dataMatrix
      sampleMetadata_in: Training sampleMetadata
      variableMetadata_in: Training variableMetadata
      columns|response: Class column
      columns|event: Event column
      columns|subject: Subject column
      columns|covariates: Covariate columns
      log: Logarithm
      samples|outcome: Kind of outcome
      samples|case_0|level: Case class
      samples|control_0|level: Control class
      samples|subset: Subset of the samples
      samples|zeros: Zeros
      samples|impute: Missing values
      samples|normalise: Normalisation
      samples|max_pool_cv: Largest CV in the pools
      samples|failed_samples: Failed samples
      validation|folds: Validation folds
      validation|repeats: Repeats of the folds
      validation|permutations: Label permutations
      validation|min_sensitivity: Least sensitivity
      validation|min_specificity: Least specificity
      validation|seed: Seed
    out:
      figures:
        hide: true
      vector_figures:
        hide: true
      details:
        hide: true
      information:
        hide: true
      single_boxplots:
        hide: true
      sampleMetadata_out:
        hide: true
      variableMetadata_out:
        hide: true
      performance:
        hide: true
      boxplots:
        hide: true
    state:
      dataMatrix_in:
        __class__: ConnectedValue
      sampleMetadata_in:
        __class__: ConnectedValue
      variableMetadata_in:
        __class__: ConnectedValue
      columns:
        choose_by: name
        response:
          __class__: ConnectedValue
        event:
          __class__: ConnectedValue
        subject:
          __class__: ConnectedValue
        covariates:
          __class__: ConnectedValue
      log:
        __class__: ConnectedValue
      max_features: 12
      label_column: null
      samples:
        outcome:
          __class__: ConnectedValue
        case:
        - level:
            __class__: ConnectedValue
        control:
        - level:
            __class__: ConnectedValue
        subset:
          __class__: ConnectedValue
        zeros:
          __class__: ConnectedValue
        impute:
          __class__: ConnectedValue
        normalise:
          __class__: ConnectedValue
        max_pool_cv:
          __class__: ConnectedValue
        failed_samples:
          __class__: ConnectedValue
      validation:
        folds:
          __class__: ConnectedValue
        repeats:
          __class__: ConnectedValue
        permutations:
          __class__: ConnectedValue
        min_sensitivity:
          __class__: ConnectedValue
        min_specificity:
          __class__: ConnectedValue
        seed:
          __class__: ConnectedValue
      advanced:
        group_column: null
        max_correlation: 0.8
        alpha: 0.05
        max_boxplots: 12
    position:
      left: 340
      top: 0
  Validate it:
    doc: Applies the model to the second cohort.
    tool_id: biosift_predict
    tool_version: 0.2.0+galaxy0
    in:
      model: Find a panel/model
      dataMatrix_in: Validation dataMatrix
      sampleMetadata_in: Validation sampleMetadata
      variableMetadata_in: Validation variableMetadata
      mapping: Mapping table
      samples|response: Validation class column
      samples|event: Validation event column
      samples|case_0|level: Validation case class
      samples|control_0|level: Validation control class
      samples|subject: Validation subject column
      samples|subset: Validation subset of the samples
      samples|align: Validation align the intensities
      samples|ppm: Validation largest mass difference, in ppm
      samples|rt_tolerance: Validation largest retention time difference
      samples|models: Validation models to apply
      samples|label_column: Validation column of names
    out:
      figures:
        hide: true
      vector_figures:
        hide: true
      details:
        hide: true
      information:
        hide: true
    state:
      model:
        __class__: ConnectedValue
      dataMatrix_in:
        __class__: ConnectedValue
      sampleMetadata_in:
        __class__: ConnectedValue
      variableMetadata_in:
        __class__: ConnectedValue
      mapping:
        __class__: ConnectedValue
      samples:
        response:
          __class__: ConnectedValue
        event:
          __class__: ConnectedValue
        case:
        - level:
            __class__: ConnectedValue
        control:
        - level:
            __class__: ConnectedValue
        subject:
          __class__: ConnectedValue
        subset:
          __class__: ConnectedValue
        align:
          __class__: ConnectedValue
        ppm:
          __class__: ConnectedValue
        rt_tolerance:
          __class__: ConnectedValue
        models:
          __class__: ConnectedValue
        label_column:
          __class__: ConnectedValue
    position:
      left: 680
      top: 0
