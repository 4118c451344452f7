"""kNN in one picture: a query, its neighbours and their vote. Every page draws it with this."""

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.knn import votes
from knn_core.knn.neighbours import Neighbours
from knn_ui import colours, markup, text


def whole(
    data: Dataset,
    query: np.ndarray,
    table: Neighbours,
    weights: str,
    truth: float,
    narrow: bool = True,
) -> str:
    """For a row of the dataset: in half the page's width, or across all of it."""
    result = verdict(data, table, weights, truth) + tally(data, table, weights)
    ballot = panel("" if narrow else "Their answer", result, "vote")
    if not data.image_shape:
        found = [panel(f"The row and its {_count(table)}", rows(data, query, table, truth), "wide")]
    else:
        own = markup.card(
            markup.image(data, query, "The query"), f"truly {markup.label(data, truth)}"
        )
        found = [
            panel("" if narrow else "The query", markup.gallery([own], 120 if narrow else 160)),
            panel(f"Its {_count(table)}", images(data, table, 470 if narrow else 540), "wide"),
        ]
    return flow(*found[:-1], ballot) + flow(found[-1]) if narrow else flow(*found, ballot)


def flow(*panels: str) -> str:
    return f'<div class="flow">{"".join(panels)}</div>'


def panel(title: str, content: str, kind: str = "") -> str:
    heading = f'<h2 class="part">{title}</h2>' if title else ""
    return f'<section class="{kind}">{heading}{content}</section>'


def images(data: Dataset, table: Neighbours, room: int, chosen: int | None = None) -> str:
    """With `chosen`, they can be clicked."""
    k = table.indices.shape[1]
    cards = [
        markup.card(
            markup.image(data, data.X_train[row], f"Neighbour {rank + 1}"),
            f"#{rank + 1} {markup.label(data, data.y_train[row])}<br>d = {text.number(distance)}",
            None if chosen is None else rank,
            rank == chosen,
        )
        for rank, (distance, row) in enumerate(
            zip(table.distances[0], table.indices[0], strict=True)
        )
    ]
    return markup.gallery(cards, max(64, room // min(max(k, 3), 5 if k <= 10 else 7) - 10))


def rows(data: Dataset, query: np.ndarray, table: Neighbours, truth: float) -> str:
    lines = [["<b>query</b>", markup.label(data, truth), "", *markup.values(query)]] + [
        [
            f"#{rank}",
            markup.label(data, data.y_train[row]),
            text.number(distance),
            *markup.values(data.X_train[row]),
        ]
        for rank, (distance, row) in enumerate(
            zip(table.distances[0], table.indices[0], strict=True), 1
        )
    ]
    return markup.table(["", data.target_name, "distance", *markup.column_names(data)], lines)


def verdict(data: Dataset, table: Neighbours, weights: str, truth: float | None = None) -> str:
    if data.is_regression:
        [answer] = votes.mean(table, data.y_train, weights)
        remark = "" if truth is None else f"off by {text.number(abs(answer - truth))}"
    else:
        [answer], [tied] = votes.vote(table, data.y_train, weights)
        remarks = [] if truth is None else ["✓ right" if answer == truth else "✗ wrong"]
        remark = " · ".join(remarks + ["a tie, so the smallest label wins"] * bool(tied))
    return markup.paragraph("verdict", f"Prediction: {markup.label(data, answer)}", remark)


def tally(data: Dataset, table: Neighbours, weights: str) -> str:
    if data.is_regression:
        return ""
    [counts] = votes.tally(table, data.y_train, weights, len(data.class_names))
    lines = (
        [
            markup.label(data, y),
            markup.bar(counts[y] / counts.max(), colours.of_class(y)),
            f"{counts[y]:.3g}",
        ]
        for y in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    )
    return markup.table(["class", "", "votes" if weights == "uniform" else "Σ 1/d"], lines, "tally")


def difference(data: Dataset, query: np.ndarray, row: int) -> str:
    """Orange where the query is brighter than a training image, blue where it is darker."""
    height, width = (data.image_shape or ())[:2]
    gap = (
        (query.astype(float) - data.X_train[row])
        .reshape(height, width, -1)
        .mean(axis=2, keepdims=True)
    )
    tint = np.where(gap > 0, colours.rgb(colours.ORANGE), colours.rgb(colours.BLUE)) / 255
    return markup.picture(tint * np.sqrt(np.abs(gap) / data.pixel_max), "The difference")


def _count(table: Neighbours) -> str:
    k = table.indices.shape[1]
    return "nearest neighbour" if k == 1 else f"{k} nearest neighbours"
