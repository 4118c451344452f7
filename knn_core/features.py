"""What the distance is measured on: the raw values, or something computed from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from knn_core.dataset import Dataset
from knn_core.errors import InputError, check_choice, check_count
from knn_core.progress import Progress, part, silent

Transform = Callable[[np.ndarray], np.ndarray]
USUAL_COMPONENTS = 30
BLOCK_VALUES = 500_000  # transformed at a time
PCA_VALUES = 50_000_000  # PCA is fitted on as many evenly spaced training rows as fit in this


@dataclass(frozen=True)
class Features:
    name: str = "raw"
    components: int | None = None  # for PCA; by default 30, or as many as there can be

    def __post_init__(self) -> None:
        check_choice("features", self.name, KINDS)

    @staticmethod
    def of(choice: "str | Features") -> "Features":
        return choice if isinstance(choice, Features) else Features(choice)

    @property
    def learns(self) -> bool:
        """Whether it is fitted to the training rows, and so must be fitted anew in each fold."""
        return KINDS[self.name].learns

    def fit(self, data: Dataset) -> Transform:
        """The function from rows to features. It learns from the training rows only."""
        if self.name not in offered(data):
            raise InputError(
                f"The {self.name} features do not apply to {data.name}. "
                f"Choose one of: {', '.join(offered(data))}."
            )
        return KINDS[self.name].fit(data, self)


def offered(data: Dataset) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.applies(data)]


def most_components(data: Dataset) -> int:
    return min(data.X_train.shape)


def transformed(data: Dataset, transform: Transform, progress: Progress = silent) -> Dataset:
    """The same dataset with features in place of its rows."""
    if transform is _unchanged:
        return data
    share = len(data.X_train) / (len(data.X_train) + len(data.X_test))
    return replace(
        data,
        X_train=_in_blocks(transform, data.X_train, part(progress, 0, share)),
        X_test=_in_blocks(transform, data.X_test, part(progress, share, 1)),
        image_shape=None,
    )


def _in_blocks(transform: Transform, X: np.ndarray, progress: Progress) -> np.ndarray:
    if not len(X):
        return X
    first, step = transform(X[:1]), max(1, BLOCK_VALUES // X.shape[1])
    result = np.empty((len(X), first.shape[1]), first.dtype)
    for start in range(0, len(X), step):
        progress(start / len(X))
        result[start : start + step] = transform(X[start : start + step])
    return result


def _unchanged(X: np.ndarray) -> np.ndarray:
    return X


def _float_type(X: np.ndarray) -> type:
    return np.float32 if X.dtype == np.uint8 else np.float64


def _rescale(X: np.ndarray, origin: np.ndarray, unit: np.ndarray) -> Transform:
    kind = _float_type(X)
    constant = X.min(axis=0) == X.max(axis=0)  # such a column has no unit of its own
    origin, unit = origin.astype(kind), np.where(constant, 1, unit).astype(kind)
    return lambda rows: (rows - origin) / unit


def _standardised(data: Dataset, _: Features) -> Transform:
    X = data.X_train
    mean = X.mean(axis=0)
    blocks = np.array_split(X, X.size // BLOCK_VALUES + 1)
    variance = sum(np.sum((block - mean) ** 2, axis=0) for block in blocks) / len(X)
    return _rescale(X, mean, np.sqrt(variance))


def _min_max(data: Dataset, _: Features) -> Transform:
    low, high = data.X_train.min(axis=0), data.X_train.max(axis=0)
    return _rescale(data.X_train, low, high.astype(np.float64) - low)


def _pca(data: Dataset, features: Features) -> Transform:
    from sklearn.decomposition import PCA

    count = check_count(
        "The number of components",
        min(USUAL_COMPONENTS, most_components(data))
        if features.components is None
        else features.components,
        1,
        most_components(data),
        "the training rows or their width, whichever is less",
    )
    kind = _float_type(data.X_train)
    sample: np.ndarray = data.X_train[:: data.X_train.size // PCA_VALUES + 1].astype(kind)
    centre = sample.mean(axis=0)
    sample -= centre
    with np.errstate(all="ignore"):  # identical rows have no variance to share out
        axes = PCA(count, copy=False, random_state=0).fit(sample).components_.T
    return lambda rows: (rows - centre) @ axes


def _of_images(name: str, data: Dataset, _: Features) -> Transform:
    from knn_core import image_features

    compute, shape = getattr(image_features, name), data.image_shape or ()
    return lambda rows: compute(rows.reshape(-1, *shape)).reshape(len(rows), -1)


class Kind(NamedTuple):
    title: str
    fit: Callable[[Dataset, Features], Transform]
    learns: bool
    applies: Callable[[Dataset], bool] = lambda data: True


KINDS = {
    "raw": Kind("Raw values", lambda data, features: _unchanged, False),
    "standardised": Kind("Standardised", _standardised, True),
    "min-max": Kind("Min-max", _min_max, True),
    "pca": Kind("PCA", _pca, True),
    "hog": Kind(
        "HOG",
        partial(_of_images, "hog"),
        False,
        lambda data: min((data.image_shape or (0,))[:2]) >= 8,
    ),
    "deskewed": Kind(
        "Deskewed", partial(_of_images, "deskew"), False, lambda data: bool(data.digit_style)
    ),
}
