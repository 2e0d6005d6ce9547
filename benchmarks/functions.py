"""Every public function, with its libraries already imported. They read what the commands left."""

import sys
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import harmonize
import retrieval
from benchmarks.commands import ATTRIBUTES, BRIEFLY, TEXT, Timed
from benchmarks.conversion import EXAMPLES
from benchmarks.inputs import Inputs
from benchmarks.measure import Cost, call

ONE_AT_A_TIME = 200


def _timed(calls: dict[str, Callable[[], object]]) -> Iterator[Timed]:
    return (Timed(name, call(function)) for name, function in calls.items())


def _cold(function: Callable[[], object]) -> Cost:
    """With the dictionaries and the parsed sentences forgotten, as in a new process."""
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("harmonize.") else ():
            if hasattr(value, "cache_clear"):
                value.cache_clear()
    return call(function)


def data_functions(inputs: Inputs, parser_rate: float) -> Iterator[Timed]:
    out, texts, dataset = inputs.folder / "functions", inputs.texts, harmonize.Dataset(inputs.folder / "all")
    yield Timed("Dictionaries.load", _cold(lambda: harmonize.Dictionaries.load(EXAMPLES / "dictionaries")))
    for name, rows, extract in (
        ("extract", ONE_AT_A_TIME, lambda: list(map(harmonize.extract, texts[:ONE_AT_A_TIME]))),
        ("extract_many", len(texts), lambda: harmonize.extract_many(texts)),
        ("extract_column", len(texts), lambda: harmonize.extract_column(pd.Series(texts))),
        ("convert", len(texts), lambda: harmonize.convert(inputs.captions, out / "one")),
    ):
        yield Timed(name, _cold(extract), "spaCy's parser", rows / parser_rate)
    names, sets = [f"{n}.jpg" for n in range(len(texts))], np.ones((len(texts), len(dataset.scheme)), np.int64)
    yield from _timed(
        {
            "merge": lambda: harmonize.merge([out / "one", inputs.other], out / "all"),
            "validate": lambda: harmonize.validate(dataset),
            "export": lambda: harmonize.export(dataset, "csv", out / "all.csv"),
            "Dataset.attributes": dataset.attributes,
            "write_predictions": lambda: harmonize.write_predictions(
                inputs.photos, names, sets, out / "guessed", model="none", dictionaries=dataset.dictionaries
            ),
        }
    )


def retrieval_functions(inputs: Inputs) -> Iterator[Timed]:
    out, drawn, run = inputs.folder / "functions", harmonize.Dataset(inputs.drawn), retrieval.load_run(inputs.run)
    config, searcher = (
        retrieval.load_config("cpu", inputs.tiny_settings, BRIEFLY),
        retrieval.Searcher(inputs.folder / "index", run),
    )
    searcher.search(retrieval.Query(TEXT, ATTRIBUTES, inputs.photo))
    probes, gallery = np.random.default_rng(0).normal(size=(2, min(len(inputs.texts) // 10, 316), 512))
    yield from _timed(
        {
            "load_config": lambda: retrieval.load_config("cpu"),
            "load_run": lambda: retrieval.load_run(inputs.run).model.main.encoders.load(),
            "load_detector": retrieval.load_detector,
            "open_query_image": lambda: retrieval.open_query_image(inputs.photo),
            "parse_box": lambda: retrieval.parse_box("1,2,3,4"),
            "train": lambda: retrieval.train(drawn, out / "run", config, report=lambda message: None),
            "evaluate": lambda: retrieval.evaluate(retrieval.load_run(out / "run"), drawn),
            "build_index": lambda: retrieval.build_index(run, inputs.photos, out / "index"),
            "annotate": lambda: retrieval.annotate(run, inputs.photos, out / "annotated"),
            "Searcher.search, text": lambda: searcher.search(retrieval.Query(TEXT)),
            "Searcher.search, attributes": lambda: searcher.search(retrieval.Query(attributes=ATTRIBUTES)),
            "Searcher.search, photo": lambda: searcher.search(retrieval.Query(image=inputs.photo)),
            "Lsscdl.fit and scores": lambda: retrieval.Lsscdl().fit(probes, gallery).scores(probes, gallery),
        }
    )
