label: "biosift: discovery"
doc: >-
  Screens every feature, finds a signature with biosigner and with Panel, and compares the
  methods. Each step adds its columns to the tables of the one before.
inputs:
  dataMatrix: {type: data, doc: A row for each feature and a column for each sample.}
  sampleMetadata: {type: data, doc: A row for each sample.}
  variableMetadata: {type: data, doc: A row for each feature.}
steps:
  Screen every feature:
    doc: It removes none, which would bias the validation of later steps.
    tool_id: biosift_anova
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: sampleMetadata
      variableMetadata_in: variableMetadata
    results: {report: Screen report}
  Run biosigner:
    doc: The published W4M method.
    tool_id: biosift_biosigner
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: Screen every feature/sampleMetadata_out
      variableMetadata_in: Screen every feature/variableMetadata_out
    results: {report: Biosigner report, tiers: Biosigner tiers}
  Find a panel:
    doc: The recommended small, stable panel.
    tool_id: biosift_panel
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: Run biosigner/sampleMetadata_out
      variableMetadata_in: Run biosigner/variableMetadata_out
    results:
      report: Panel report
      signature: Panel signature
      boxplots: Panel boxplots
      model: Panel model
      sampleMetadata_out: Annotated samples
  Compare the methods:
    doc: Panel, biosigner, ANOVA and lasso on the same folds.
    tool_id: biosift_compare
    in:
      dataMatrix_in: dataMatrix
      sampleMetadata_in: sampleMetadata
      variableMetadata_in: Find a panel/variableMetadata_out
    results:
      report: Comparison report
      performance: Comparison
      variableMetadata_out: Annotated features
