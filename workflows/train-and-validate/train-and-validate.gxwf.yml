class: GalaxyWorkflow
label: "biosift: train and validate"
doc: >-
  Finds a panel in one cohort, and measures it on another without refitting.
license: MIT
creator:
  - class: Organization
    name: The biosift contributors
inputs:
  Training dataMatrix:
    type: data
    format: [tabular, tsv, csv]
    doc: The first cohort's intensities.
  Training sampleMetadata:
    type: data
    format: [tabular, tsv, csv]
    doc: The first cohort's samples.
  Training variableMetadata:
    type: data
    format: [tabular, tsv, csv]
    doc: The first cohort's features.
  Validation dataMatrix:
    type: data
    format: [tabular, tsv, csv]
    doc: The second cohort's intensities, on the same scale.
  Validation sampleMetadata:
    type: data
    format: [tabular, tsv, csv]
    doc: The second cohort's samples, with a class column of the same name.
  Mapping table:
    type: data
    format: [tabular, tsv, csv]
    optional: true
    doc: Pairs of ids, if the second cohort names its features differently.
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
  Signature:
    outputSource: train/signature
  Model:
    outputSource: train/model
  Training report:
    outputSource: train/report
  Predictions:
    outputSource: validate/sampleMetadata_out
  Validation performance:
    outputSource: validate/performance
  Validation report:
    outputSource: validate/report
steps:
  train:
    doc: Finds the panel and saves its model.
    tool_id: biosift_panel
    tool_version: 0.1.0+galaxy0
    in:
      dataMatrix_in: Training dataMatrix
      sampleMetadata_in: Training sampleMetadata
      variableMetadata_in: Training variableMetadata
      columns|response: Class column
      samples|case_0|level: Case class
      log: Logarithm
    state:
      columns: {choose_by: name}
      samples: {case: [{level: null}]}
  validate:
    doc: Applies the model to the second cohort.
    tool_id: biosift_predict
    tool_version: 0.1.0+galaxy0
    in:
      model: train/model
      dataMatrix_in: Validation dataMatrix
      sampleMetadata_in: Validation sampleMetadata
      mapping: Mapping table
