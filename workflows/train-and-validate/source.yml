label: "biosift: train and validate"
doc: Finds a panel in one cohort, and measures it on another without refitting.
inputs:
  Training dataMatrix: {type: data, doc: The first cohort's intensities.}
  Training sampleMetadata: {type: data, doc: The first cohort's samples.}
  Training variableMetadata: {type: data, doc: The first cohort's features.}
  Validation dataMatrix: {type: data, doc: The second cohort's intensities.}
  Validation sampleMetadata: {type: data, doc: "The second cohort's samples, with their classes."}
  Validation variableMetadata:
    type: data
    optional: true
    doc: The second cohort's features, if they have other ids.
  Mapping table:
    type: data
    optional: true
    doc: Pairs of ids, which override the automatic matching.
steps:
  Find a panel:
    doc: Finds the panel in the first cohort, and saves its model.
    tool_id: biosift_panel
    in:
      dataMatrix_in: Training dataMatrix
      sampleMetadata_in: Training sampleMetadata
      variableMetadata_in: Training variableMetadata
    results: {report: Training report, signature: Signature, model: Model}
  Validate it:
    doc: Applies the model to the second cohort.
    tool_id: biosift_predict
    prefix: Validation
    in:
      model: Find a panel/model
      dataMatrix_in: Validation dataMatrix
      sampleMetadata_in: Validation sampleMetadata
      variableMetadata_in: Validation variableMetadata
      mapping: Mapping table
    results:
      report: Validation report
      performance: Validation performance
      sampleMetadata_out: Predictions
