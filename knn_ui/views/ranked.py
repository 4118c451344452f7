"""One query's neighbours in their order. Each appears when k reaches its rank."""

import math
from collections.abc import Iterator, Sequence

from knn_core.knn.algorithm import Neighbours
from knn_ui.views import markup, wording
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

CARD_SHAPE = 1.35  # height over width, with its caption


def each(table: Neighbours) -> Iterator[tuple[int, float, int]]:
    """Each neighbour's rank, distance and training row."""
    [distances], [rows] = table
    return zip(range(1, len(rows) + 1), distances.tolist(), rows.tolist(), strict=True)


def mark(rank: int) -> Html:
    """For the tag of an element that is shown from this k on."""
    return t'data-rank="{rank}"'


def title(scene: Scene, table: Neighbours, start: str = "Its") -> Html:
    more = (f"{start} {k} nearest neighbours" for k in range(2, table.indices.shape[1] + 1))
    return markup.heading("", scene.live([f"{start} nearest neighbour", *more]))


def caption(rank: int, label: Html, distance: float) -> Html:
    """The rank is an ordinal on a line below the label, or "#2 1" would read as one number."""
    ending = "th" if 10 < rank % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    return t"{label}<br><i>{rank}{ending} · d = {wording.number(distance)}</i>"


def fitted(scene: Scene, cards: Sequence[Html], shape: float) -> Html:
    """Ranked cards, as large as k of them can be. `shape` is about the box's width over height."""

    def grid(k: int) -> str:
        rows = max(1, round(math.sqrt(k / (shape * CARD_SHAPE))))
        return f"--columns:{math.ceil(k / rows)};--rows:{rows};--narrow:{max(5, math.isqrt(k))}"

    sizes = scene.live(map(grid, range(1, len(cards) + 1)), "style")
    return t'<div class="fit"><div {sizes}>{cards}</div></div>'
