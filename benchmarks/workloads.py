"""The data that the benchmarks run on."""

from dataclasses import replace

import numpy as np

from knn_core import Dataset, load_dataset


def full_size_cifar() -> Dataset:
    """CIFAR-10 at 50,000/10,000. A cut-down copy is filled up with flips and shifts."""
    data = load_dataset("cifar10")

    def fill(X: np.ndarray, size: int) -> np.ndarray:
        images = X.reshape(-1, 32, 32, 3)
        shifts = [(0, 0), (2, 0), (0, 2), (-2, 0), (0, -2)]
        views = [(shift, flip) for shift in shifts for flip in (1, -1)][: -(-size // len(X))]
        copies = [np.roll(images[:, :, ::flip], shift, (1, 2)) for shift, flip in views]
        return np.concatenate(copies)[:size].reshape(size, -1)

    return replace(
        data,
        X_train=fill(data.X_train, 50_000),
        y_train=np.resize(data.y_train, 50_000),
        X_test=fill(data.X_test, 10_000),
        y_test=np.resize(data.y_test, 10_000),
    )
