"""Person descriptions and coded labels, turned into one set of AVSS-coded tables."""

from typing import TYPE_CHECKING

from harmonize.lazy import lazy_names

__version__ = "0.1.0"
__all__ = [
    "Claim",
    "Dataset",
    "Dictionaries",
    "HarmonizeError",
    "ReadOptions",
    "Reading",
    "Scheme",
    "cache_root",
    "convert",
    "export",
    "extract",
    "extract_column",
    "extract_many",
    "merge",
    "validate",
    "write_predictions",
]

if TYPE_CHECKING:
    from harmonize.api import Claim, Reading, extract, extract_many
    from harmonize.dataset.converting import convert
    from harmonize.dataset.merging import merge
    from harmonize.dataset.predictions import write_predictions
    from harmonize.dataset.reading import Dataset
    from harmonize.dataset.remote import cache_root
    from harmonize.dataset.validating import validate
    from harmonize.errors import HarmonizeError
    from harmonize.exporting.formats import export
    from harmonize.frames import extract_column
    from harmonize.scheme.dictionaries import Dictionaries
    from harmonize.scheme.values import Scheme
    from harmonize.sources.records import ReadOptions
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "api": "Claim Reading extract extract_many",
            "dataset.converting": "convert",
            "dataset.merging": "merge",
            "dataset.predictions": "write_predictions",
            "dataset.reading": "Dataset",
            "dataset.remote": "cache_root",
            "dataset.validating": "validate",
            "errors": "HarmonizeError",
            "exporting.formats": "export",
            "frames": "extract_column",
            "scheme.dictionaries": "Dictionaries",
            "scheme.values": "Scheme",
            "sources.records": "ReadOptions",
        },
    )
