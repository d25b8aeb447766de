- doc: One study has a panel, and the one with shuffled labels has none. The lists differ in order.
  job:
    dataMatrix list:
      class: Collection
      collection_type: list
      elements:
        - {identifier: real, class: File, path: ../../test-data/dataMatrix.tsv, filetype: tabular}
        - {identifier: shuffled, class: File, path: ../../test-data/dataMatrix.tsv, filetype: tabular}
    sampleMetadata list:
      class: Collection
      collection_type: list
      elements:
        - {identifier: shuffled, class: File, path: ../../test-data/shuffled_sampleMetadata.tsv, filetype: tabular}
        - {identifier: real, class: File, path: ../../test-data/sampleMetadata.tsv, filetype: tabular}
    variableMetadata list:
      class: Collection
      collection_type: list
      elements:
        - {identifier: real, class: File, path: ../../test-data/variableMetadata.tsv, filetype: tabular}
        - {identifier: shuffled, class: File, path: ../../test-data/variableMetadata.tsv, filetype: tabular}
    Class column: class
  outputs:
    Performances:
      element_tests:
        real:
          asserts:
            - that: has_line_matching
              expression: 'panel\t3\tvalidated\t.*'
        shuffled:
          asserts:
            - that: has_line_matching
              expression: 'panel\t0\tempty\t.*'
