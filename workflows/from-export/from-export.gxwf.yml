# Written by `make forms` from source.yml. Do not edit.
class: GalaxyWorkflow
label: 'biosift: from an export'
doc: Imports a file as your program or spreadsheet saved it, finds a panel and validates it.
license: MIT
creator:
- class: Organization
  name: The biosift contributors
inputs:
  Export:
    type: data
    format:
    - data
    doc: The file with the measures, of any datatype.
    position:
      left: 0
      top: 0
  Sample metadata:
    type: data
    format:
    - data
    optional: true
    doc: A row for each sample. Needed if the export has no classes.
    position:
      left: 0
      top: 100
  Class column:
    type: text
    doc: 'The column of sampleMetadata to explain: classes, numbers, or the times of an event.'
    optional: false
    position:
      left: 0
      top: 200
  Event column:
    type: text
    doc: 'For survival: whether the event happened, as 1/0, dead/alive or TRUE/FALSE.'
    optional: true
    position:
      left: 0
      top: 300
  Subject column:
    type: text
    doc: 'For replicates or pairs: samples that share this value stay on one side of every split. Without
      it, they are looked for; ''none'' says that there are none.'
    optional: true
    position:
      left: 0
      top: 400
  Covariate columns:
    type: text
    doc: Comma-separated, such as age,bmi. Each signature is compared with a model of these alone.
    optional: true
    position:
      left: 0
      top: 500
  Logarithm:
    type: text
    doc: Automatic takes log10 of raw intensities, and leaves logged or scaled values alone.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 600
  Kind of outcome:
    type: text
    doc: Automatic takes a column of more than six different numbers as continuous.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 700
  Case class:
    type: text
    doc: Makes two classes of several; given alone, all others are the control. For survival, the value
      that is the event.
    optional: true
    position:
      left: 0
      top: 800
  Control class:
    type: text
    doc: Of two classes, the default is the one named like a control, else the first in order.
    optional: true
    position:
      left: 0
      top: 900
  Subset of the samples:
    type: text
    doc: As column=value, such as set=train. The others are left out.
    optional: true
    position:
      left: 0
      top: 1000
  Zeros:
    type: text
    doc: xcms and MZmine write 0 for a peak that they did not find.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1130
  Missing values:
    type: text
    doc: Automatic tells, for each feature, values too low to detect from values lost at random.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1230
  Normalisation:
    type: text
    doc: Corrects each sample for its dilution, as urine needs.
    default: none
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1330
  Largest CV in the pools:
    type: float
    doc: Features that vary more are excluded. 30 and 0.3 both mean 30%; 0 keeps all.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 1430
  Failed samples:
    type: text
    doc: Those with a small fraction of the usual signal, or of the usual detected features.
    default: leave-out
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 1560
  Validation folds:
    type: int
    doc: The whole selection is repeated in each fold and scored on the samples left out. 0 turns validation
      off.
    default: 10
    optional: false
    position:
      left: 0
      top: 1660
  Repeats of the folds:
    type: text
    doc: From 1 to 100. 'auto' deals them anew only while the result is in doubt.
    default: auto
    optional: false
    position:
      left: 0
      top: 1760
  Label permutations:
    type: int
    doc: For an exact p-value, such as 999. At 0, they run only when the verdict needs them.
    default: 0
    optional: false
    position:
      left: 0
      top: 1890
  Least sensitivity:
    type: float
    doc: Sets the cut-off to find this share of the cases, such as 0.9 or 90. 0 weighs both classes alike.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 2020
  Least specificity:
    type: float
    doc: Sets the cut-off to clear this share of the controls instead.
    default: 0.0
    optional: false
    position:
      left: 0
      top: 2120
  Seed:
    type: int
    doc: The same seed gives the same tables.
    default: 123
    optional: false
    position:
      left: 0
      top: 2220
  Sheet:
    type: text
    doc: The one with the measures, if a workbook has several.
    optional: true
    position:
      left: 0
      top: 2320
  Intensity block:
    type: text
    doc: Such as Raw abundance or LFQ intensity, if the file has several.
    optional: true
    position:
      left: 0
      top: 2420
  First measure:
    type: text
    doc: The name of the column, or row, at which the metadata has ended.
    optional: true
    position:
      left: 0
      top: 2520
  Last measure:
    type: text
    doc: The name of the column, or row, after which more metadata follows.
    optional: true
    position:
      left: 0
      top: 2620
  Id column:
    type: text
    doc: The column that names the file's rows. Its repeats get a number.
    optional: true
    position:
      left: 0
      top: 2720
  Samples are in:
    type: text
    doc: Automatic goes by the layout, the metadata's ids and the columns' names.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 2820
  Unit of retention time:
    type: text
    doc: In the file. Minutes become W4M's seconds. Automatic converts where the file names them.
    default: auto
    restrictOnConnections: true
    optional: false
    position:
      left: 0
      top: 2920
outputs:
  What was read:
    outputSource: Import/information
  dataMatrix:
    outputSource: Import/dataMatrix_out
  Report:
    outputSource: Find a panel/report
  Signature:
    outputSource: Find a panel/signature
  Model:
    outputSource: Find a panel/model
  sampleMetadata:
    outputSource: Find a panel/sampleMetadata_out
  variableMetadata:
    outputSource: Find a panel/variableMetadata_out
steps:
  Import:
    doc: Splits the file into W4M's three tables.
    tool_id: biosift_import
    tool_version: 0.2.0+galaxy0
    in:
      dataMatrix_in: Export
      sampleMetadata_in: Sample metadata
      reading|sheet: Sheet
      reading|block: Intensity block
      reading|first_measure: First measure
      reading|last_measure: Last measure
      reading|id_column: Id column
      reading|samples_in: Samples are in
      reading|rt_unit: Unit of retention time
    out:
      variableMetadata_out:
        hide: true
      sampleMetadata_out:
        hide: true
    state:
      dataMatrix_in:
        __class__: ConnectedValue
      sampleMetadata_in:
        __class__: ConnectedValue
      variableMetadata_in: null
      reading:
        sheet:
          __class__: ConnectedValue
        block:
          __class__: ConnectedValue
        first_measure:
          __class__: ConnectedValue
        last_measure:
          __class__: ConnectedValue
        id_column:
          __class__: ConnectedValue
        samples_in:
          __class__: ConnectedValue
        rt_unit:
          __class__: ConnectedValue
    position:
      left: 340
      top: 0
  Find a panel:
    doc: Finds a small signature, and validates it.
    tool_id: biosift_panel
    tool_version: 0.2.0+galaxy0
    in:
      dataMatrix_in: Import/dataMatrix_out
      sampleMetadata_in: Import/sampleMetadata_out
      variableMetadata_in: Import/variableMetadata_out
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
      left: 680
      top: 0
