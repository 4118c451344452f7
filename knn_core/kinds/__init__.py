"""The kinds of data. A kind knows which features suit it, and how a new row is read.

`knn_ui.views.displays` knows how each one's rows are shown. Nothing else asks what kind it is.
"""

from knn_core.data.dataset import Dataset
from knn_core.kinds.base import Kind
from knn_core.kinds.images import DigitKind, PictureKind
from knn_core.kinds.tabular import TableKind
from knn_core.kinds.text import TextKind

KINDS: dict[str, type[Kind]] = {
    "table": TableKind,
    "pictures": PictureKind,
    "digits": DigitKind,
    "text": TextKind,
}


def of(data: Dataset) -> Kind:
    return KINDS[data.kind](data)
