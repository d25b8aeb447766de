# Written by `make forms` from source.yml. Do not edit.
class: GalaxyWorkflow
label: 'biosift: discovery'
doc: Screens every feature, finds a signature with biosigner and with Panel, and compares the methods.
  Each step adds its columns to the tables of the one before.
license: MIT
creator:
- class: Organization
  name: The biosift contributors
inputs:
  dataMatrix:
    type: data
    doc: A row for each feature and a column for each sample.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 0
  sampleMetadata:
    type: data
    doc: A row for each sample.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 100
  variableMetadata:
    type: data
    doc: A row for each feature.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 200
  Class column:
    type: text
    doc: 'The column of sampleMetadata to explain: classes, numbers, or the times of an event.'
    optional: false
    position:
      left: 0
      top: 300
  Event column:
    type: text
    doc: 'For survival: whether the event happened, as 1/0, dead/alive or TRUE/FALSE.'
    optional: true
    position:
      left: 0
      top: 400
  Subject column:
    type: text
    doc: 'For replicates or pairs: samples that share this value stay on one side of every split. Without
      it, they are looked for; ''none'' says that there are none.'
    optional: true
    position:
      left: 0
      top: 500
  Covariate columns:
    type: text
    doc: Comma-separated, such as age,bmi. Each signature is compared with a model of these alone.
    optional: true
    position:
      left: 0
      top: 600
  Logarithm:
    type: text
    doc: Automatic takes log10 of raw intensities, and leaves logged or scaled values alone.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 700
  Kind of outcome:
    type: text
    doc: Automatic takes a column of more than six different numbers as continuous.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 800
  Case class:
    type: text
    doc: Makes two classes of several; given alone, all others are the control. For survival, the value
      that is the event.
    optional: true
    position:
      left: 0
      top: 900
  Control class:
    type: text
    doc: Of two classes, the default is the one named like a control, else the first in order.
    optional: true
    position:
      left: 0
      top: 1000
  Subset of the samples:
    type: text
    doc: As column=value, such as set=train. The others are left out.
    optional: true
    position:
      left: 0
      top: 1100
  Zeros:
    type: text
    doc: xcms and MZmine write 0 for a peak that they did not find.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1230
  Missing values:
    type: text
    doc: Automatic tells, for each feature, values too low to detect from values lost at random.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1330
  Normalisation:
    type: text
    doc: Corrects each sample for its dilution, as urine needs.
    default: none
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1430
  Largest CV in the pools:
    type: float
    doc: Features that vary more are excluded. 30 and 0.3 both mean 30%; 0 keeps all.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 1530
  Failed samples:
    type: text
    doc: Those with a small fraction of the usual signal, or of the usual detected features.
    default: leave-out
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1660
  Validation folds:
    type: int
    doc: The whole selection is repeated in each fold and scored on the samples left out. 0 turns validation
      off.
    default: 10
    optional: false
    position:
      left: 0
      top: 1760
  Repeats of the folds:
    type: text
    doc: From 1 to 100. 'auto' deals them anew only while the result is in doubt.
    default: auto
    optional: false
    position:
      left: 0
      top: 1860
  Label permutations:
    type: int
    doc: For an exact p-value, such as 999. At 0, they run only when the verdict needs them.
    default: 0
    optional: false
    position:
      left: 0
      top: 1990
  Least sensitivity:
    type: float
    doc: Sets the cut-off to find this share of the cases, such as 0.9 or 90. 0 weighs both classes alike.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 2120
  Least specificity:
    type: float
    doc: Sets the cut-off to clear this share of the controls instead.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 2220
  Seed:
    type: int
    doc: The same seed gives the same tables.
    default: 123
    optional: false
    position:
      left: 0
      top: 2320
outputs:
  Screen report:
    outputSource: Screen every feature/report
  Biosigner report:
    outputSource: Run biosigner/report
  Biosigner tiers:
    outputSource: Run biosigner/tiers
  Panel report:
    outputSource: Find a panel/report
  Panel signature:
    outputSource: Find a panel/signature
  Panel boxplots:
    outputSource: Find a panel/boxplots
  Panel model:
    outputSource: Find a panel/model
  Annotated samples:
    outputSource: Find a panel/sampleMetadata_out
  Comparison report:
    outputSource: Compare the methods/report
  Comparison:
    outputSource: Compare the methods/performance
  Annotated features:
    outputSource: Compare the methods/variableMetadata_out
steps:
  Screen every feature:
    doc: It removes none, which would bias the validation of later steps.
    tool_id: biosift_anova
    tool_version: 0.2.0+galaxy0
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: sampleMetadata
      variableMetadata_in: variableMetadata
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
      model:
        hide: true
      sampleMetadata_out:
        hide: true
      variableMetadata_out:
        hide: true
      performance:
        hide: true
      signature:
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
      test: auto
      adjustment: bh
      fdr: 0.05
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
        max_boxplots: 12
    position:
      left: 340
      top: 0
  Run biosigner:
    doc: The published W4M method.
    tool_id: biosift_biosigner
    tool_version: 0.2.0+galaxy0
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: Screen every feature/sampleMetadata_out
      variableMetadata_in: Screen every feature/variableMetadata_out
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
      model:
        hide: true
      sampleMetadata_out:
        hide: true
      variableMetadata_out:
        hide: true
      performance:
        hide: true
      signature:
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
      biosigner:
        classifiers:
        - plsda
        - randomforest
        - svm
        bootstraps: 50
        tier: S
        alpha: 0.05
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
        trees: 500
        svm_ranking: weight
        shuffles: 1
        fixed_ranks: false
        max_boxplots: 12
    position:
      left: 680
      top: 0
  Find a panel:
    doc: The recommended small, stable panel.
    tool_id: biosift_panel
    tool_version: 0.2.0+galaxy0
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: Run biosigner/sampleMetadata_out
      variableMetadata_in: Run biosigner/variableMetadata_out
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
      variableMetadata_out:
        hide: true
      performance:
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
      left: 1020
      top: 0
  Compare the methods:
    doc: Panel, biosigner, ANOVA and lasso on the same folds.
    tool_id: biosift_compare
    tool_version: 0.2.0+galaxy0
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: sampleMetadata
      variableMetadata_in: Find a panel/variableMetadata_out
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
      methods:
      - panel
      - biosigner
      - anova
      - lasso
      tuned_methods: []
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
    position:
      left: 1360
      top: 0
