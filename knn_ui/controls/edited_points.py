"""The playground's moved and added points, as the link holds them."""

import math
from collections.abc import Callable

from knn_core.teaching.plane import Point
from knn_ui.runtime import link
from knn_ui.views.playground import MOST_EDITS
from knn_ui.views.point_sources import Points


def read(points: Points) -> tuple[tuple[tuple[int, float, float], ...], tuple[Point, ...]]:
    """`moved=row_x_y_row_x_y…` and `added=x_y_label_x_y_label…`, as web/plane.js writes them."""
    (left, right), (bottom, top) = points.span
    rows, labels = range(len(points.data.X_train)), range(len(points.data.class_names) or 1)

    def inside(x: float, y: float) -> bool:
        margin = 1e-9 * (abs(x) + abs(y))  # for the browser's rounding at the very edge
        return left - margin <= x <= right + margin and bottom - margin <= y <= top + margin

    moved = _triples("moved", lambda row, x, y: row in rows and inside(x, y), MOST_EDITS)
    room = MOST_EDITS - len(moved)
    added = _triples("added", lambda x, y, label: label in labels and inside(x, y), room)
    return (
        tuple((int(row), x, y) for row, x, y in moved),
        tuple(Point(x, y, int(label)) for x, y, label in added),
    )


def _triples(name: str, fits: Callable[..., bool], most: int) -> list[list[float]]:
    """Those of the link that fit. The others leave the link, with a notice."""
    words = link.text(name).split("_") if link.text(name) else []
    kept, kept_words = [], []
    for start in range(0, min(len(words), 3 * most), 3):
        try:
            triple = [float(word) for word in words[start : start + 3]]
        except ValueError:
            continue
        if len(triple) == 3 and all(map(math.isfinite, triple)) and fits(*triple):
            kept.append(triple)
            kept_words += words[start : start + 3]
    if kept_words != words:
        link.notice(f"Some {name} points do not fit these data, and are left out.")
        link.settle(**{name: "_".join(kept_words) or None})
    return kept
