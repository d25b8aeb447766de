- doc: A panel of the first cohort holds on a second, which was measured in another run.
  job:
    Training dataMatrix: {class: File, path: ../../test-data/dataMatrix.tsv, filetype: tabular}
    Training sampleMetadata: {class: File, path: ../../test-data/sampleMetadata.tsv, filetype: tabular}
    Training variableMetadata: {class: File, path: ../../test-data/variableMetadata.tsv, filetype: tabular}
    Validation dataMatrix: {class: File, path: ../../test-data/run2_dataMatrix.tsv, filetype: tabular}
    Validation sampleMetadata: {class: File, path: ../../test-data/cohort2_sampleMetadata.tsv, filetype: tabular}
    Validation variableMetadata: {class: File, path: ../../test-data/run2_variableMetadata.tsv, filetype: tabular}
    Class column: class
    Case class: control
  outputs:
    Validation performance:
      asserts:
        - that: has_line_matching
          expression: 'panel\t3\tvalidated\t0\.9.*\tcontrol\tcase(\t.*)?'
    Predictions:
      asserts:
        - that: has_line_matching
          expression: 'C2_S\d+\tsample\t(case|control)\t.*\t\1'
          min: 36
