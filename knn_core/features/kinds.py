"""The table of the kinds of features, and a choice from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.errors import InputError, check_choice
from knn_core.features import deskew, dinov2, hog, pca, scaling, strokes
from knn_core.progress import track

Transform = Callable[[np.ndarray], np.ndarray]
BLOCK_VALUES = 500_000  # transformed at a time, so that temporaries stay in the processor's cache
SMALLEST_SIDE = 8  # pixels; a smaller image has too few for the cells of HOG


@dataclass(frozen=True)
class Features:
    """A kind of features, with its settings.

    Parameters
    ----------
    name : a key of `KINDS`, such as "raw", "standardised" or "pca".
    components : for PCA; by default 30, or as many as there can be.

    Examples
    --------
    >>> Features("pca", components=2).title
    'PCA (2)'
    """

    name: str = "raw"
    components: int | None = None

    def __post_init__(self) -> None:
        check_choice("features", self.name, KINDS)

    @property
    def title(self) -> str:
        title = KINDS[self.name].title
        return f"{title} ({self.components})" if self.name == "pca" and self.components else title

    @property
    def learns(self) -> bool:
        """Whether it is fitted to the training rows, and so must be fitted anew in each fold."""
        return KINDS[self.name].learns

    def check(self, data: Dataset) -> None:
        if self.name not in offered(data):
            raise InputError(
                f"The {self.name} features do not apply to {data.name}. "
                f"Choose one of: {', '.join(offered(data))}."
            )

    def fit(self, data: Dataset) -> Transform:
        """The function from rows to features. It learns from the training rows only."""
        return KINDS[self.name].fit(data, self)


def offered(data: Dataset) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.applies(data)]


def usual(data: Dataset) -> str:
    """Pixels share one scale. A table's columns do not, so the largest would decide alone."""
    return "raw" if data.image_shape else "standardised"


def in_blocks(transform: Transform, X: np.ndarray, pictures: Sequence[bytes] = ()) -> np.ndarray:
    """The features of rows. Only the pretrained model looks at their sharper `pictures`."""
    if isinstance(transform, dinov2.Embedding):
        return transform(pictures or X)
    if transform is unchanged or not len(X):
        return X
    step = max(1, BLOCK_VALUES // X.shape[1])
    first = transform(X[:step])
    result = np.empty((len(X), first.shape[1]), first.dtype)
    result[:step] = first
    for start in track(range(step, len(X), step), "Computing features"):
        result[start : start + step] = transform(X[start : start + step])
    return result


def unchanged(X: np.ndarray) -> np.ndarray:
    return X


def _has_edges(data: Dataset) -> bool:
    return data.image_shape is not None and min(data.image_shape[:2]) >= SMALLEST_SIDE


def _has_digits(data: Dataset) -> bool:
    return bool(data.digit_style)


class Kind(NamedTuple):
    title: str
    fit: Callable[[Dataset, Features], Transform]
    learns: bool
    applies: Callable[[Dataset], bool] = lambda data: True
    pretrained: bool = False  # whether it needs a downloaded model, and milliseconds an image


KINDS = {
    "raw": Kind("Raw values", lambda data, features: unchanged, learns=False),
    "standardised": Kind("Standardised", scaling.fit, learns=True),
    "min-max": Kind("Min-max", scaling.fit, learns=True),
    "pca": Kind("PCA", pca.fit, learns=True),
    "hog": Kind("HOG", hog.fit, learns=False, applies=_has_edges),
    "deskewed": Kind("Deskewed", deskew.fit, learns=False, applies=_has_digits),
    "strokes": Kind("Stroke directions", strokes.fit, learns=False, applies=_has_digits),
    "dinov2": Kind("DINOv2", dinov2.fit, learns=False, applies=_has_edges, pretrained=True),
}
