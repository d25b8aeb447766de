label: "biosift: from an export"
doc: Imports a file as your program or spreadsheet saved it, finds a panel and validates it.
inputs:
  Export:
    type: data
    format: [data]
    doc: The file with the measures, of any datatype.
  Sample metadata:
    type: data
    format: [data]
    optional: true
    doc: A row for each sample. Needed if the export has no classes.
steps:
  Import:
    doc: Splits the file into W4M's three tables.
    tool_id: biosift_import
    in:
      dataMatrix_in: Export
      sampleMetadata_in: Sample metadata
    results:
      information: What was read
      dataMatrix_out: dataMatrix
  Find a panel:
    doc: Finds a small signature, and validates it.
    tool_id: biosift_panel
    in:
      dataMatrix_in: Import/dataMatrix_out
      sampleMetadata_in: Import/sampleMetadata_out
      variableMetadata_in: Import/variableMetadata_out
    results:
      report: Report
      signature: Signature
      model: Model
      sampleMetadata_out: sampleMetadata
      variableMetadata_out: variableMetadata
