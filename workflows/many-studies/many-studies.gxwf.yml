class: GalaxyWorkflow
label: "biosift: many studies"
doc: >-
  Finds a panel in each study of a collection. The lists must hold the studies in the same order.
license: MIT
creator:
  - class: Organization
    name: The biosift contributors
inputs:
  dataMatrix list:
    type: collection
    collection_type: list
    format: [tabular, tsv, csv]
    doc: One dataMatrix for each study.
  sampleMetadata list:
    type: collection
    collection_type: list
    format: [tabular, tsv, csv]
    doc: One sampleMetadata for each study.
  variableMetadata list:
    type: collection
    collection_type: list
    format: [tabular, tsv, csv]
    doc: One variableMetadata for each study.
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
  Signatures:
    outputSource: panel/signature
  Performances:
    outputSource: panel/performance
  Annotated features:
    outputSource: panel/variableMetadata_out
  Boxplots:
    outputSource: panel/boxplots
  Models:
    outputSource: panel/model
  Reports:
    outputSource: panel/report
steps:
  panel:
    doc: The recommended small, stable panel.
    tool_id: biosift_panel
    tool_version: 0.1.0+galaxy0
    in:
      dataMatrix_in: dataMatrix list
      sampleMetadata_in: sampleMetadata list
      variableMetadata_in: variableMetadata list
      columns|response: Class column
      samples|case_0|level: Case class
      log: Logarithm
    state:
      columns: {choose_by: name}
      samples: {case: [{level: null}]}
