"""Rows of pixels: pictures of anything, and digits, which are redrawn in the dataset's style."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.data.encoding import are_bytes
from knn_core.data.files import Source, read_bytes
from knn_core.data.paper import look_of
from knn_core.data.records import Queries
from knn_core.errors import InputError
from knn_core.kinds.base import Kind
from knn_core.kinds.tabular import TableKind

if TYPE_CHECKING:
    from PIL import Image

SMALLEST_SIDE = 8  # pixels; a smaller image has too few for the cells of HOG
LONGEST_SIDE = 640  # a larger picture of digits is shrunk to this first


class PictureKind(Kind):
    usual_features = "raw"  # pixels share one scale

    @property
    def features(self) -> list[str]:
        return ["raw", "standardised", "min-max", "pca", *self.contrasted_features[1:]]

    @property
    def compared_features(self) -> list[str]:
        return [name for name in self.features if name not in ("standardised", "min-max")]

    @property
    def contrasted_features(self) -> list[str]:
        height, width, *_ = self.data.image_shape or ()
        return ["raw", "hog", "dinov2"] if min(height, width) >= SMALLEST_SIDE else []

    def read_queries(self, source: Any) -> Queries:
        """Picture files, or a table with a column for each pixel."""
        if holds_pictures(source):
            return self._read_pictures(source)
        return TableKind(self.data).read_queries(source)

    def encode(self, queries: Queries) -> np.ndarray:
        if queries.X is not None:
            return queries.X
        X = TableKind(self.data).encode(queries).round()
        if not are_bytes(X):
            raise InputError("Pixels must be from 0 to 255. Check the new rows' values.")
        return X.astype(np.uint8)

    def _read_pictures(self, source: Any) -> Queries:
        from knn_core.data.own.image_folders import read_pictures

        return read_pictures(source, self.data)


class DigitKind(PictureKind):
    @property
    def features(self) -> list[str]:
        names = super().features
        return [*names[:5], "deskewed", "strokes", *names[5:]]

    def _read_pictures(self, source: Any) -> Queries:
        from knn_core.data.own.image_folders import read_pictures
        from knn_core.digit.prepare import only_one, prepare_digits

        data, look = self.data, look_of(self.data)

        def redraw(content: bytes) -> np.ndarray:
            return only_one(prepare_digits(open_query(content, data), look)).row

        return read_pictures(source, data, redraw)


def open_query(source: Source, data: Dataset, zoom: float = 1) -> Image.Image:
    """The picture, small enough to work on and on the dataset's scale of brightness."""
    from knn_core.data import photos
    from knn_core.data.pictures import open_picture

    longest = round(zoom * (LONGEST_SIDE if data.digit_style else photos.LONGEST))
    return open_picture(source, longest, data.records.white if data.records else None)


def holds_pictures(source: Any) -> bool:
    """Whether new rows are a picture, a ZIP, a folder or a list of them, and not a table."""
    from knn_core.data.own import limits
    from knn_core.data.own.upload import kind_of
    from knn_core.data.own.workbook import OLD_EXCEL, ZIP
    from knn_core.data.spelling import encoding_of

    if isinstance(source, list | tuple):
        return not source or isinstance(source[0], str | os.PathLike | bytes | tuple)
    if not isinstance(source, str | os.PathLike | bytes):
        return False
    if not isinstance(source, bytes) and Path(source).is_dir():
        return True
    content = read_bytes(source, limits.MEGABYTES)
    if content.startswith((ZIP, OLD_EXCEL)):
        return kind_of(content) != "table"
    return encoding_of(content[:10_000]) is None
