- doc: One semicolon csv with decimal commas gives a panel of three markers.
  job:
    Export: {class: File, path: ../../test-data/export_semicolons.csv, filetype: txt}
    Class column: class
  outputs:
    What was read:
      asserts:
        - that: has_text
          text: 44 samples, 60 features, 2 classes in 'class'
    Signature:
      asserts:
        - that: has_line_matching
          expression: 'M\d+T(605|69|518)\t[123]\t.*'
          n: 3
