"""Exact k-nearest-neighbours, with the datasets and the evaluation that a course needs.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that a page
which shows no photo does not wait for the image libraries.
"""

import os

import lazy_loader

__version__ = "0.3.0"

# ONNX Runtime reports its use to its makers, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
