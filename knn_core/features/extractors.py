"""The table of all features, and a choice from it. `knn_core.kinds` says which suit which data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.errors import check_choice
from knn_core.features import bag_of_words, deskew, dinov2, hog, minilm, pca, scaling, strokes
from knn_core.features.transform import Transform, in_blocks, unchanged
from knn_core.pretrained.embedding import Embedding
from knn_core.sparse_rows import Matrix


class Extractor(NamedTuple):
    title: str
    fit: Callable[..., Transform]  # given the dataset, of which it reads the training rows only
    learns: bool = False  # whether it depends on those rows, and is fitted anew in each fold
    alike: str = ""  # what near rows have in common, where features are shown row above row
    pretrained: type[Embedding] | None = None


EXTRACTORS = {
    "raw": Extractor("Raw values", lambda data: unchanged, alike="the same colours"),
    "standardised": Extractor("Standardised", scaling.standardise, learns=True),
    "min-max": Extractor("Min-max", scaling.min_max, learns=True),
    "pca": Extractor("PCA", pca.fit, learns=True),
    "hog": Extractor("HOG", hog.fit, alike="the same edges"),
    "deskewed": Extractor("Deskewed", deskew.fit),
    "strokes": Extractor("Stroke directions", strokes.fit),
    "dinov2": Extractor("DINOv2", dinov2.fit, alike="the same things", pretrained=dinov2.Dinov2),
    "counts": Extractor("Word counts", bag_of_words.counts, learns=True, alike="the same words"),
    "tfidf": Extractor("TF-IDF", bag_of_words.tfidf, learns=True, alike="the same rare words"),
    "minilm": Extractor(
        "MiniLM", minilm.fit, alike="the same meaning, in English", pretrained=minilm.MiniLM
    ),
}
MODELS = {name: one.pretrained for name, one in EXTRACTORS.items() if one.pretrained}


@dataclass(frozen=True)
class Features:
    """What distances are measured on.

    Parameters
    ----------
    name : a key of `EXTRACTORS`, such as "raw", "standardised", "pca" or "tfidf".
    components : for PCA; by default 30, or as many as there can be.

    Examples
    --------
    >>> Features("pca", components=2).title
    'PCA (2)'
    """

    name: str = "raw"
    components: int | None = None

    def __post_init__(self) -> None:
        check_choice("features", self.name, EXTRACTORS)

    @property
    def extractor(self) -> Extractor:
        return EXTRACTORS[self.name]

    @property
    def title(self) -> str:
        title = self.extractor.title
        return f"{title} ({self.components})" if self.name == "pca" and self.components else title

    def fit(self, data: Dataset) -> Transform:
        """The function from rows to features. It learns from the training rows only."""
        data = data.whole or data
        if self.name == "pca":
            return pca.fit(data, self.components)
        return self.extractor.fit(data)


def extract(transform: Transform, X: np.ndarray, pictures: Sequence[bytes] = ()) -> Matrix:
    """The features of rows. Only a pretrained model looks at their sharper `pictures`."""
    if isinstance(transform, Embedding):
        return transform(pictures or X)
    return (
        transform(X) if isinstance(transform, bag_of_words.BagOfWords) else in_blocks(transform, X)
    )
