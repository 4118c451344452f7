"""The data that the benchmarks run on."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from knn_core import Dataset, Experiment, load_dataset

Rows = tuple[np.ndarray, np.ndarray]  # training rows and queries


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


def lecture_data(name: str) -> Dataset:
    """A dataset at the size at which the dashboard opens it."""
    data = load_dataset(name)
    return data.subsample(5000, 500) if name == "cifar10" else data


@lru_cache(maxsize=1)
def features(name: str, kind: str = "raw") -> Rows:
    run = Experiment(full_size_cifar() if name == "all cifar10" else lecture_data(name), kind)
    return run.fitted().X_train, run.test_features()


def noise(size: int, width: int, queries: int = 2000) -> Rows:
    values = np.random.default_rng(0).standard_normal((queries + size, width), np.float32)
    return values[queries:], values[:queries]


class Work(NamedTuple):
    name: str
    rows: Callable[[], Rows]
    metric: str = "l2"
    depths: tuple[int, ...] = (100, 10)  # the pages search 100 deep
    visitors: int = 0  # who each send one query to a trained model; with none, all go in a batch


WORKS = [
    Work("optdigits", partial(features, "optdigits")),
    Work("CIFAR-10 5,000/500", partial(features, "cifar10")),
    Work("MNIST", partial(features, "mnist")),
    Work("Fashion-MNIST", partial(features, "fashion-mnist")),
    Work("CIFAR-10 50,000/10,000", partial(features, "all cifar10")),
    Work("L1, CIFAR-10 5,000/500", partial(features, "cifar10"), "l1"),
    Work("Cosine, CIFAR-10 5,000/500", partial(features, "cifar10"), "cosine"),
    Work("Standardised CIFAR-10 5,000/500", partial(features, "cifar10", "standardised")),
    Work("Strokes of handwriting", partial(features, "handwriting", "strokes")),
    Work("HOG of CIFAR-10 5,000/500", partial(features, "cifar10", "hog")),
    Work("PCA of CIFAR-10 5,000/500", partial(features, "cifar10", "pca")),
    Work("DINOv2 of CIFAR-10 5,000/500", partial(features, "cifar10", "dinov2")),
    Work("MiniLM of CLINC150", partial(features, "clinc150", "minilm")),
    Work("Noise 100,000x20", partial(noise, 100_000, 20)),
    Work("Noise 20,000x384", partial(noise, 20_000, 384)),
    Work("Cosine, noise 20,000x384", partial(noise, 20_000, 384), "cosine"),
    Work("Playground, 500/14,400 points", partial(noise, 500, 2, 14_400), depths=(500,)),
    Work("One query, optdigits", partial(features, "optdigits"), visitors=1),
    Work("One query, MNIST", partial(features, "mnist"), visitors=1),
    Work("One query, noise 100,000x20", partial(noise, 100_000, 20), visitors=1),
    Work("One query, PCA", partial(features, "cifar10", "pca"), visitors=1),
    Work("One query, DINOv2", partial(features, "cifar10", "dinov2"), visitors=1),
    Work("200 visitors, strokes", partial(features, "handwriting", "strokes"), "l2", (100,), 200),
    Work("200 visitors, noise 100,000x20", partial(noise, 100_000, 20), "l2", (100,), 200),
]
