- doc: Each step's columns reach the last tables, and the true markers are found.
  job:
    dataMatrix: {class: File, path: ../../test-data/dataMatrix.tsv, filetype: tabular}
    sampleMetadata: {class: File, path: ../../test-data/sampleMetadata.tsv, filetype: tabular}
    variableMetadata: {class: File, path: ../../test-data/variableMetadata.tsv, filetype: tabular}
    Class column: class
  outputs:
    Annotated features:
      asserts:
        - {that: has_text, text: pcgroup}
        - {that: has_text, text: class_anova_fdr}
        - {that: has_text, text: class_tier_S}
        - {that: has_text, text: class_panel_p}
        - {that: has_text, text: class_compare_count}
        - that: has_n_lines
          n: 61
    Annotated samples:
      asserts:
        - {that: has_text, text: class_anova_score}
        - {that: has_text, text: class_biosigner_svm_score}
        - {that: has_text, text: class_panel_score}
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
