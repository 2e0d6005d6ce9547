"""One model that finds a person by text, attributes or photo. `__init__.pyi` lists the names."""

import lazy_loader

from harmonize.errors import require_extra

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name in __all__:
        require_extra("retrieval", "torch", "transformers", "timm", "accelerate", "faiss", "sklearn")
    return _load(name)
