"""The IDX files of MNIST and Fashion-MNIST: a header with the sizes, then bytes."""

import gzip
from pathlib import Path

import numpy as np

from knn_core.data.damage import reading


def read_pair(images: Path, labels: Path) -> tuple[np.ndarray, np.ndarray]:
    with reading(images):
        X = _read(images, dimensions=3)
        if X.shape[1:] != (28, 28) or not len(X):
            raise ValueError(f"its images have the shape {X.shape}, not 28x28")
    with reading(labels):
        y = _read(labels, dimensions=1)
        if len(y) != len(X) or y.max() > 9:
            raise ValueError(f"it does not hold {len(X)} labels from 0 to 9")
    return X.reshape(len(X), -1), y.astype(np.int64)


def _read(path: Path, dimensions: int) -> np.ndarray:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if content[:4] != bytes([0, 0, 8, dimensions]):
        raise ValueError("it does not start like an IDX file")
    shape = np.frombuffer(content, ">u4", count=dimensions, offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + 4 * dimensions).reshape(shape)
