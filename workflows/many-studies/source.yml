label: "biosift: many studies"
doc: >-
  Finds a panel in each study of three lists. A study has the same name in each list, and the lists
  may be in any order.
inputs:
  dataMatrix list: {type: collection, collection_type: list, doc: One dataMatrix for each study.}
  sampleMetadata list:
    {type: collection, collection_type: list, doc: One sampleMetadata for each study.}
  variableMetadata list:
    {type: collection, collection_type: list, doc: One variableMetadata for each study.}
steps:
  Sort the matrices:
    doc: &sorting Galaxy pairs lists by position, so each is sorted by name first.
    tool_id: __SORTLIST__
    in: {input: dataMatrix list}
  Sort the sample metadata:
    doc: *sorting
    tool_id: __SORTLIST__
    in: {input: sampleMetadata list}
  Sort the variable metadata:
    doc: *sorting
    tool_id: __SORTLIST__
    in: {input: variableMetadata list}
  Find a panel in each study:
    doc: The recommended small, stable panel. It refuses tables of different names.
    tool_id: biosift_panel
    in:
      dataMatrix_in: Sort the matrices/output
      sampleMetadata_in: Sort the sample metadata/output
      variableMetadata_in: Sort the variable metadata/output
    results:
      report: Reports
      signature: Signatures
      performance: Performances
      boxplots: Boxplots
      model: Models
      variableMetadata_out: Annotated features
