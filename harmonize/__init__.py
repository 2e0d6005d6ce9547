"""Person descriptions and coded labels, turned into one set of AVSS-coded tables."""

from typing import TYPE_CHECKING

from harmonize.lazy import lazy_names

__version__ = "0.2.0"
__all__ = [
    "Claim",
    "Dataset",
    "Dictionaries",
    "HarmonizeError",
    "ReadOptions",
    "Reading",
    "Scheme",
    "Traces",
    "cache_root",
    "convert",
    "diff",
    "export",
    "extract",
    "extract_column",
    "extract_many",
    "image_facts",
    "labelled_images",
    "likeliest_parts",
    "merge",
    "read_columns",
    "run",
    "select",
    "suspects",
    "traces",
    "validate",
    "with_arrived_images",
    "write_predictions",
]

if TYPE_CHECKING:
    from harmonize.api import Claim, Reading, extract, extract_many
    from harmonize.errors import HarmonizeError
    from harmonize.exporting.formats import export
    from harmonize.exporting.labels import labelled_images
    from harmonize.jobs.converting import convert
    from harmonize.jobs.merging import merge, with_arrived_images
    from harmonize.jobs.predictions import write_predictions
    from harmonize.jobs.selecting import select
    from harmonize.label_columns import extract_column
    from harmonize.persons.fingerprints import image_facts
    from harmonize.persons.traces import Traces, traces
    from harmonize.quality.diff import diff
    from harmonize.quality.suspects import suspects
    from harmonize.quality.validating import validate
    from harmonize.running.running import run
    from harmonize.scheme.dictionaries import Dictionaries
    from harmonize.scheme.values import Scheme
    from harmonize.sources.named_columns import read_columns
    from harmonize.sources.records import ReadOptions
    from harmonize.tables.dataset import Dataset
    from harmonize.tables.likeliest import likeliest_parts
    from harmonize.tables.remote import cache_root
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "api": "Claim Reading extract extract_many",
            "jobs.converting": "convert",
            "jobs.merging": "merge with_arrived_images",
            "persons.fingerprints": "image_facts",
            "persons.traces": "Traces traces",
            "jobs.predictions": "write_predictions",
            "tables.dataset": "Dataset",
            "tables.likeliest": "likeliest_parts",
            "tables.remote": "cache_root",
            "quality.validating": "validate",
            "jobs.selecting": "select",
            "quality.diff": "diff",
            "quality.suspects": "suspects",
            "running.running": "run",
            "exporting.labels": "labelled_images",
            "errors": "HarmonizeError",
            "exporting.formats": "export",
            "label_columns": "extract_column",
            "scheme.dictionaries": "Dictionaries",
            "scheme.values": "Scheme",
            "sources.named_columns": "read_columns",
            "sources.records": "ReadOptions",
        },
    )
