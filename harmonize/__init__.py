"""Person descriptions and coded labels, turned into one set of AVSS-coded tables. `__init__.pyi` lists the names."""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
