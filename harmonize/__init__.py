"""Person descriptions and coded labels, turned into one set of AVSS-coded tables."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Each name is imported on first use, so that `harmonize --help` loads neither Arrow nor pandas.
_HOMES = {
    "Claim": "api",
    "Reading": "api",
    "extract": "api",
    "extract_many": "api",
    "extract_column": "frames",
    "Dictionaries": "scheme.dictionaries",
    "Scheme": "scheme.values",
    "HarmonizeError": "errors",
    "ReadOptions": "sources.records",
    "Dataset": "dataset.reading",
    "convert": "dataset.converting",
    "merge": "dataset.merging",
    "write_predictions": "dataset.predictions",
    "cache_root": "dataset.remote",
    "validate": "dataset.validating",
    "export": "exporting.formats",
}
__all__ = [
    "Claim", "Dataset", "Dictionaries", "HarmonizeError", "ReadOptions", "Reading", "Scheme",
    "convert", "export", "extract", "extract_column", "extract_many", "merge", "validate", "write_predictions", "cache_root",
]  # fmt: skip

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

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'harmonize' has no attribute '{name}'")
        globals()[name] = getattr(import_module(f"harmonize.{_HOMES[name]}"), name)
        return globals()[name]
