name: biosift
owner: biosift
description: Small, trustworthy biomarker signatures from Workflow4Metabolomics tables
long_description: |
  Feature selection for omics studies: biosigner, PPEA, univariate tests, a small stable panel,
  lasso, elastic net and others. Every selection is validated on held-out samples and checked for
  confounders. Further tools compare methods, plan sample sizes and apply a saved model to a new
  cohort.
type: unrestricted
categories:
  - Metabolomics
  - Statistics
# The archive is flat, because Pulsar and containers see only the folder of a tool's XML.
include:
  - source:
      - tools/biosift_*.xml
      - tools/history.xml
      - tools/options.xml
      - tools/static/images/*.png
    strip_components: 1
  - macros.xml
  - LICENSE
  - wrappers/*.py
  - wrappers/labels/*.json
  - biosift/**/*.py
  - test-data/*
