"""An index of points on a plane. web/looking.js lets the query be dragged, and draws its search."""

import inspect
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knn_core.teaching import approximate, listing
from knn_core.teaching.lessons.recall import METHODS
from knn_ui.views import colours, markup
from knn_ui.views.lessons.layout import Lesson, lesson
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Settings

POINTS, K = 256, 5  # so the tree's last boxes have eight points each
DEGREE = 3  # of the graph; more links would hide the points
FIRST_QUERY, FIRST_DISTANCES = (0.62, 0.72), 32
ANSWERS = {
    "KD-tree": "It opens boxes until the nearest closed one is farther than the last neighbour.",
    "Inverted file": "It opens the cells of the nearest centres. A neighbour can lie just beyond.",
    "Graph": "It walks towards the query along links, and then looks around.",
}


@dataclass(frozen=True)
class IndexOnAPlane(Lesson):
    script = "looking"

    method: str
    # The browser changes these by itself, without a new scene.
    query: tuple[float, float] = field(compare=False)
    distances: int = field(compare=False)

    @property
    def caption(self) -> str:
        return f"{self.method} · {POINTS} uniform points · k = {K} · L2"

    @property
    def settings(self) -> Settings:
        moved: Settings = {"qx": self.query[0], "qy": self.query[1], "distances": self.distances}
        return {"lesson": "indexes", "index": self.method, **moved}

    def draw(self, scene: Scene) -> Html:
        X = points()
        index = build(self.method, X)
        first = {"qx": FIRST_QUERY[0], "qy": FIRST_QUERY[1], "distances": FIRST_DISTANCES}
        scene.data = {"method": self.method, "points": X, "k": K, "first": first}
        scene.data |= {"colours": [colours.BLUE, colours.DARK_ORANGE]} | _shapes(index)
        picture = (
            t'<svg class="looking" viewBox="0 0 1000 1000" tabindex="0" role="application" '
            t'aria-label="The plane. Drag the query, or move it with the arrow keys."></svg>'
        )
        key = (
            t'<b style="color:{colours.BLUE}">●</b> measured · <b>◯</b> true neighbour · '
            t'<b class="alarm">✕</b> missed. {markup.served("Drag the query.")}'
        )
        panel = [t'<div data-part="slider"></div>', markup.paragraph("remark", key)]
        if not listing.is_hidden():
            source = inspect.getsource(METHODS[self.method].search)
            panel.append(t'<div class="scroll listing">{source}</div>')
        return lesson(
            "Which points must a search measure?",
            markup.row(picture, markup.column(*panel)),
            t'<span data-part="readout"></span>',
            ANSWERS[self.method],
        )


def points() -> np.ndarray:
    return np.random.default_rng(0).uniform(0.02, 0.98, (POINTS, 2)).round(4)


def build(method: str, X: np.ndarray) -> Any:
    if method == "Graph":
        return approximate.build_graph(X, "l2", DEGREE)
    return METHODS[method].build(X, "l2")


def _shapes(index: Any) -> dict[str, Any]:
    """The index as web/index_searches.js reads it, with the corners of its boxes or cells."""
    if isinstance(index, approximate.Graph):
        return {"index": index._asdict(), "areas": []}
    if isinstance(index, approximate.Cells):
        return {"index": index._asdict(), "areas": _cells(index.centres)}
    return {"index": [box._asdict() for box in index], "areas": _boxes(index)}


def _boxes(boxes: list[approximate.Box]) -> list[list[tuple[float, float]]]:
    ends = np.tile([[0.0, 1.0], [0.0, 1.0]], (len(boxes), 1, 1))  # per box and column: from, to
    for number, box in enumerate(boxes):
        if box.halves:
            below, above = box.halves
            ends[below] = ends[above] = ends[number]
            ends[below, box.column, 1] = ends[above, box.column, 0] = box.cut
    return [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for (x0, x1), (y0, y1) in ends]


def _cells(centres: np.ndarray) -> list[np.ndarray]:
    """Four far centres close the outer cells, well outside the picture."""
    from scipy.spatial import Voronoi

    diagram = Voronoi(np.vstack([centres, [[-9, -9], [-9, 9], [9, -9], [9, 9]]]))
    return [diagram.vertices[diagram.regions[n]] for n in diagram.point_region[: len(centres)]]
