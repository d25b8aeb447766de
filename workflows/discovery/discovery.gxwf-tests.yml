- doc: Each step's columns reach the last tables, and the true markers are found.
  job:
    dataMatrix: {class: File, path: ../../test-data/dataMatrix.tsv, filetype: tabular}
    sampleMetadata: {class: File, path: ../../test-data/sampleMetadata.tsv, filetype: tabular}
    variableMetadata: {class: File, path: ../../test-data/variableMetadata.tsv, filetype: tabular}
    Class column: class
  outputs:
    Annotated features:
      asserts:
        - that: has_line_matching
          expression: 'variableMetadata\tmz\t.*\tclass_anova_fdr\t.*\tclass_tier_S\t.*\tclass_panel_p\t.*\tclass_compare_count(\t.*)?'
        - that: has_n_lines
          n: 61
    Annotated samples:
      asserts:
        - that: has_text_matching
          expression: 'class_anova_score\t.*class_biosigner_svm_score\t.*class_panel_score'
    Panel signature:
      asserts:
        - that: has_line_matching
          expression: 'M\d+T(605|69|518)\t.*'
          n: 3
    Comparison:
      asserts:
        - that: has_line_matching
          expression: '(panel|biosigner_plsda|anova|lasso)\t\d+\tvalidated\t.*'
          n: 4
