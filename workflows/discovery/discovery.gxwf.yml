class: GalaxyWorkflow
label: "biosift: discovery"
doc: >-
  Screens every feature, finds a signature with biosigner and with Panel, and compares the
  methods. Each step adds its columns to the tables of the one before.
license: MIT
creator:
  - class: Organization
    name: The biosift contributors
inputs:
  dataMatrix:
    type: data
    format: [tabular, tsv, csv]
    doc: A row for each feature and a column for each sample.
  sampleMetadata:
    type: data
    format: [tabular, tsv, csv]
    doc: A row for each sample.
  variableMetadata:
    type: data
    format: [tabular, tsv, csv]
    doc: A row for each feature.
  Class column:
    type: text
    doc: The name of the column of sampleMetadata to explain.
  Case class:
    type: text
    optional: true
    doc: Needed when there are more than two classes. All others are then the control.
  Logarithm:
    type: text
    default: log10
    restrictions: [none, log10, log2]
    doc: Choose none if the intensities are logged already.
outputs:
  Annotated features:
    outputSource: compare/variableMetadata_out
  Annotated samples:
    outputSource: panel/sampleMetadata_out
  Screen report:
    outputSource: screen/report
  Biosigner report:
    outputSource: biosigner/report
  Biosigner tiers:
    outputSource: biosigner/tiers
  Panel report:
    outputSource: panel/report
  Panel signature:
    outputSource: panel/signature
  Panel boxplots:
    outputSource: panel/boxplots
  Panel model:
    outputSource: panel/model
  Comparison report:
    outputSource: compare/report
  Comparison:
    outputSource: compare/performance
steps:
  screen:
    doc: Tests every feature. It removes none, which would bias the validation of later steps.
    tool_id: biosift_anova
    tool_version: 0.1.0+galaxy0
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: sampleMetadata
      variableMetadata_in: variableMetadata
      columns|response: Class column
      samples|case_0|level: Case class
      log: Logarithm
    state:
      columns: {choose_by: name}
      samples: {case: [{level: null}]}
  biosigner:
    doc: The published W4M method.
    tool_id: biosift_biosigner
    tool_version: 0.1.0+galaxy0
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: screen/sampleMetadata_out
      variableMetadata_in: screen/variableMetadata_out
      columns|response: Class column
      samples|case_0|level: Case class
      log: Logarithm
    state:
      columns: {choose_by: name}
      samples: {case: [{level: null}]}
  panel:
    doc: The recommended small, stable panel.
    tool_id: biosift_panel
    tool_version: 0.1.0+galaxy0
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: biosigner/sampleMetadata_out
      variableMetadata_in: biosigner/variableMetadata_out
      columns|response: Class column
      samples|case_0|level: Case class
      log: Logarithm
    state:
      columns: {choose_by: name}
      samples: {case: [{level: null}]}
  compare:
    doc: Panel, biosigner, ANOVA and lasso on the same folds.
    tool_id: biosift_compare
    tool_version: 0.1.0+galaxy0
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: sampleMetadata
      variableMetadata_in: panel/variableMetadata_out
      columns|response: Class column
      samples|case_0|level: Case class
      log: Logarithm
    state:
      columns: {choose_by: name}
      samples: {case: [{level: null}]}
