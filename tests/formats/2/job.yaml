output: out/dataset
sources: [{path: people.csv, text_column: description}]
dictionaries: overlay
corrections: corrections.csv
split: train
select: {split: train}
max_rejected: 1%
exports: [{to: csv, scheme: own, output: out/own.csv}]
