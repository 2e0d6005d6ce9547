"""One model that finds a person by text, attributes or photo."""

from typing import TYPE_CHECKING

from harmonize.errors import require_extra
from harmonize.lazy import lazy_names

__all__ = [
    "Config",
    "Hit",
    "Index",
    "Lsscdl",
    "Query",
    "Run",
    "Searcher",
    "annotate",
    "build_index",
    "compare",
    "evaluate",
    "export_onnx",
    "load_config",
    "load_detector",
    "load_run",
    "open_query_image",
    "parse_box",
    "person_images",
    "train",
    "use_device",
    "with_own_network",
]

if TYPE_CHECKING:
    from retrieval.baselines.lsscdl import Lsscdl
    from retrieval.comparing import compare
    from retrieval.config import Config, load_config
    from retrieval.data.images import open_query_image, parse_box
    from retrieval.data.person_images import person_images
    from retrieval.devices import use_device
    from retrieval.evaluation.run import evaluate
    from retrieval.exporting import export_onnx
    from retrieval.model.checkpoint import Run, load_run
    from retrieval.model.detection import load_detector
    from retrieval.model.own_network import with_own_network
    from retrieval.search.index import Index
    from retrieval.search.indexing import annotate, build_index
    from retrieval.search.query import Hit, Query
    from retrieval.search.searching import Searcher
    from retrieval.training.run import train
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "comparing": "compare",
            "devices": "use_device",
            "config": "Config load_config",
            "model.detection": "load_detector",
            "evaluation.run": "evaluate",
            "data.images": "open_query_image parse_box",
            "data.person_images": "person_images",
            "model.checkpoint": "Run load_run",
            "baselines.lsscdl": "Lsscdl",
            "search.indexing": "annotate build_index",
            "search.searching": "Searcher",
            "search.query": "Hit Query",
            "search.index": "Index",
            "exporting": "export_onnx",
            "model.own_network": "with_own_network",
            "training.run": "train",
        },
        lambda: require_extra("retrieval", "torch", "transformers", "timm", "accelerate", "faiss", "sklearn"),
    )
