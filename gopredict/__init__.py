"""Predict gene function by propagating ontology labels over combined networks.

`__init__.pyi` lists the Python API. Each name is imported on first use, which keeps the command line quick to start.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
