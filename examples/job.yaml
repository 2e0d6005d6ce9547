# `harmonize run examples/job.yaml`, after `python examples/make_sample.py out/sample`. Paths start from this folder.
output: ../out/demo
sources:
  - path: ../out/sample/captions  # descriptions, laid out like CUHK-PEDES
  - path: ../out/sample/market    # coded labels of the same people, laid out like Market-1501
dictionaries: dictionaries
corrections: corrections.csv
expectations: expectations.yaml
max_rejected: 1%
report: ../out/demo.html
exports:
  - {to: labels, scheme: upar, output: ../out/demo-labels}
