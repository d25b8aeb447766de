# Written by `make forms` from source.yml. Do not edit.
class: GalaxyWorkflow
label: 'biosift: many studies'
doc: Finds a panel in each study of three lists. A study has the same name in each list, and the lists
  may be in any order.
license: MIT
creator:
- class: Organization
  name: The biosift contributors
inputs:
  dataMatrix list:
    type: collection
    collection_type: list
    doc: One dataMatrix for each study.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 0
  sampleMetadata list:
    type: collection
    collection_type: list
    doc: One sampleMetadata for each study.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 100
  variableMetadata list:
    type: collection
    collection_type: list
    doc: One variableMetadata for each study.
    format:
    - tabular
    - tsv
    - csv
    position:
      left: 0
      top: 230
  Class column:
    type: text
    doc: 'The column of sampleMetadata to explain: classes, numbers, or the times of an event.'
    optional: false
    position:
      left: 0
      top: 360
  Event column:
    type: text
    doc: 'For survival: whether the event happened, as 1/0, dead/alive or TRUE/FALSE.'
    optional: true
    position:
      left: 0
      top: 460
  Subject column:
    type: text
    doc: 'For replicates or pairs: samples that share this value stay on one side of every split. Without
      it, they are looked for; ''none'' says that there are none.'
    optional: true
    position:
      left: 0
      top: 560
  Covariate columns:
    type: text
    doc: Comma-separated, such as age,bmi. Each signature is compared with a model of these alone.
    optional: true
    position:
      left: 0
      top: 660
  Logarithm:
    type: text
    doc: Automatic takes log10 of raw intensities, and leaves logged or scaled values alone.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 760
  Kind of outcome:
    type: text
    doc: Automatic takes a column of more than six different numbers as continuous.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 860
  Case class:
    type: text
    doc: Makes two classes of several; given alone, all others are the control. For survival, the value
      that is the event.
    optional: true
    position:
      left: 0
      top: 960
  Control class:
    type: text
    doc: Of two classes, the default is the one named like a control, else the first in order.
    optional: true
    position:
      left: 0
      top: 1060
  Subset of the samples:
    type: text
    doc: As column=value, such as set=train. The others are left out.
    optional: true
    position:
      left: 0
      top: 1160
  Zeros:
    type: text
    doc: xcms and MZmine write 0 for a peak that they did not find.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1290
  Missing values:
    type: text
    doc: Automatic tells, for each feature, values too low to detect from values lost at random.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1390
  Normalisation:
    type: text
    doc: Corrects each sample for its dilution, as urine needs.
    default: none
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1490
  Largest CV in the pools:
    type: float
    doc: Features that vary more are excluded. 30 and 0.3 both mean 30%; 0 keeps all.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 1590
  Failed samples:
    type: text
    doc: Those with a small fraction of the usual signal, or of the usual detected features.
    default: leave-out
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1720
  Validation folds:
    type: int
    doc: The whole selection is repeated in each fold and scored on the samples left out. 0 turns validation
      off.
    default: 10
    optional: false
    position:
      left: 0
      top: 1820
  Repeats of the folds:
    type: text
    doc: From 1 to 100. 'auto' deals them anew only while the result is in doubt.
    default: auto
    optional: false
    position:
      left: 0
      top: 1920
  Label permutations:
    type: int
    doc: For an exact p-value, such as 999. At 0, they run only when the verdict needs them.
    default: 0
    optional: false
    position:
      left: 0
      top: 2050
  Least sensitivity:
    type: float
    doc: Sets the cut-off to find this share of the cases, such as 0.9 or 90. 0 weighs both classes alike.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 2180
  Least specificity:
    type: float
    doc: Sets the cut-off to clear this share of the controls instead.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 2280
  Seed:
    type: int
    doc: The same seed gives the same tables.
    default: 123
    optional: false
    position:
      left: 0
      top: 2380
outputs:
  Reports:
    outputSource: Find a panel in each study/report
  Signatures:
    outputSource: Find a panel in each study/signature
  Performances:
    outputSource: Find a panel in each study/performance
  Boxplots:
    outputSource: Find a panel in each study/boxplots
  Models:
    outputSource: Find a panel in each study/model
  Annotated features:
    outputSource: Find a panel in each study/variableMetadata_out
steps:
  Sort the matrices:
    doc: Galaxy pairs lists by position, so each is sorted by name first.
    tool_id: __SORTLIST__
    tool_version: 1.0.0
    in:
      input: dataMatrix list
    out:
      output:
        hide: true
    state:
      input:
        __class__: ConnectedValue
      sort_type:
        sort_type: alpha
    position:
      left: 340
      top: 0
  Sort the sample metadata:
    doc: Galaxy pairs lists by position, so each is sorted by name first.
    tool_id: __SORTLIST__
    tool_version: 1.0.0
    in:
      input: sampleMetadata list
    out:
      output:
        hide: true
    state:
      input:
        __class__: ConnectedValue
      sort_type:
        sort_type: alpha
    position:
      left: 340
      top: 160
  Sort the variable metadata:
    doc: Galaxy pairs lists by position, so each is sorted by name first.
    tool_id: __SORTLIST__
    tool_version: 1.0.0
    in:
      input: variableMetadata list
    out:
      output:
        hide: true
    state:
      input:
        __class__: ConnectedValue
      sort_type:
        sort_type: alpha
    position:
      left: 340
      top: 350
  Find a panel in each study:
    doc: The recommended small, stable panel. It refuses tables of different names.
    tool_id: biosift_panel
    tool_version: 0.2.0+galaxy0
    in:
      dataMatrix_in: Sort the matrices/output
      sampleMetadata_in: Sort the sample metadata/output
      variableMetadata_in: Sort the variable metadata/output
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
      left: 680
      top: 0
