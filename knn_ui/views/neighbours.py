"""kNN in one picture: a query, its neighbours and their vote, for every k.

Each function takes the neighbour table of one query, as deep as the slider goes.
"""

import math

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_core.knn import algorithm, evaluation, votes
from knn_core.knn.algorithm import Neighbours
from knn_ui.views import colours, markup, stroke_directions, table_rows, text
from knn_ui.views.scene import Scene

TALLY_LINES, BRIEF_TALLY_LINES = 8, 3  # classes with fewer votes share one more line
CARD_SHAPE = 1.35  # height over width, with its caption


def whole(
    scene: Scene,
    run: Experiment,
    number: int,
    table: Neighbours,
    test: bool = True,
    narrow: bool = False,
    threshold: float = votes.MAJORITY,
) -> str:
    """For a test row or a training row: across the page, or `narrow` in half of it."""
    data, weights = run.data, run.weights
    truth = (data.y_test if test else data.y_train)[number]
    answer = verdict(scene, data, table, weights, truth, threshold)
    answer += tally(scene, data, table, weights, BRIEF_TALLY_LINES if narrow else TALLY_LINES)
    if not data.image_shape:
        near = table_rows.near(scene, run, number, table, test)
        found = [title(scene, table, "The row and its"), near]
        if narrow:
            return brief(data, markup.column(answer, kind="ballot")) + markup.column(*found)
        ballot = markup.column(markup.heading("Their answer"), answer, grow=2, kind="ballot")
        return markup.row(markup.column(*found, grow=6), ballot)

    picture = markup.example(data, number, "The query", test)
    query = markup.card(picture, f"truly {markup.label(data, truth)}")
    if narrow:
        top = markup.column(query, kind="query"), markup.column(answer, grow=3, kind="ballot")
        return brief(data, *top) + title(scene, table) + images(scene, data, table, 2.6)
    if run.features.name == "strokes":
        row = (data.X_test if test else data.X_train)[number]
        query += markup.card(stroke_directions.picture(row, data), "Directions")
    return markup.row(
        markup.column(markup.heading("The query"), query, grow=2, kind="query"),
        markup.column(title(scene, table), images(scene, data, table, 1.3), grow=6),
        markup.column(markup.heading("Their answer"), answer, grow=2.6, kind="ballot"),
    )


def brief(data: Dataset, *parts: str) -> str:
    """Of a fixed height, so that what stands below does not move with k."""
    lines = min(len(data.class_names), BRIEF_TALLY_LINES + 1)
    return f'<div class="brief" style="--lines:{lines}">{"".join(parts)}</div>'


def title(scene: Scene, table: Neighbours, start: str = "Its") -> str:
    more = (f"{start} {k} nearest neighbours" for k in range(2, table.indices.shape[1] + 1))
    return markup.heading("", scene.live([f"{start} nearest neighbour", *more]))


def images(scene: Scene, data: Dataset, table: Neighbours, shape: float) -> str:
    [distances], [rows] = table
    cards = [
        markup.card(
            markup.example(data, row, f"Neighbour {rank}", among=3 * rank),
            caption(rank, markup.label(data, data.y_train[row]), distance),
            f'data-rank="{rank}"',
        )
        for rank, (distance, row) in enumerate(zip(distances, rows, strict=True), 1)
    ]
    return fitted(scene, cards, shape)


def caption(rank: int, label: str, distance: float) -> str:
    return f"<i>#{rank}</i> {label}<br><i>d = {text.number(distance)}</i>"


def fitted(scene: Scene, cards: list[str], shape: float) -> str:
    """Ranked cards, as large as k of them can be. `shape` is about the box's width over height."""

    def grid(k: int) -> str:
        rows = max(1, round(math.sqrt(k / (shape * CARD_SHAPE))))
        return f"--columns:{math.ceil(k / rows)};--rows:{rows};--narrow:{max(5, math.isqrt(k))}"

    sizes = scene.live(map(grid, range(1, len(cards) + 1)), "style")
    return f'<div class="fit"><div {sizes}>{"".join(cards)}</div></div>'


def verdict(
    scene: Scene,
    data: Dataset,
    table: Neighbours,
    weights: str,
    truth: float | None = None,
    threshold: float = votes.MAJORITY,
) -> str:
    if data.is_regression:
        [answers] = algorithm.means(table, data.y_train, weights)
        remarks = [
            "" if truth is None else f"off by {text.number(abs(a - truth))}" for a in answers
        ]
    else:
        counts = votes.tally_by_k(table, data.y_train, weights, len(data.class_names))
        answers, tied = algorithm.winner(counts), votes.is_tied(counts)
        if threshold != votes.MAJORITY:
            [answers] = evaluation.answers(data, table, weights, threshold)
            tied[:] = False
        remarks = [_remark(a, truth, tie) for a, tie in zip(answers, tied, strict=True)]
    lines = (
        f"Prediction: {markup.label(data, answer)} <small>{remark}</small>"
        for answer, remark in zip(answers.tolist(), remarks, strict=True)
    )
    return f'<p class="verdict" {scene.live(lines)}></p>'


def _remark(answer: int, truth: float | None, tied: bool) -> str:
    remarks = [] if truth is None else ["✓ right" if answer == truth else "✗ wrong"]
    if tied:
        remarks.append("a tie, so the smallest label wins")
    return " · ".join(remarks)


def tally(
    scene: Scene, data: Dataset, table: Neighbours, weights: str, most: int = TALLY_LINES
) -> str:
    """A bar for each class that has votes: their number or, with 1/d, their share."""
    if data.is_regression:
        return ""
    counts = votes.tally_by_k(table, data.y_train, weights, len(data.class_names))
    voted = np.flatnonzero(counts[-1]).tolist()
    starts = {y: f'<tr><td>{markup.label(data, y)}</td><td class="long">' for y in voted}

    def lines(at_k: list[float]) -> str:
        ranked = sorted((y for y in voted if at_k[y]), key=lambda y: -at_k[y])
        total, top = sum(at_k), at_k[ranked[0]]

        def line(start: str, count: float, colour: str) -> str:
            said = f"{count:.0f}" if weights == "uniform" else text.share(count / total)
            return f"{start}{markup.bar(min(1, count / top), colour)}</td><td>{said}</td></tr>"

        shown = [line(starts[y], at_k[y], colours.of_class(y)) for y in ranked[:most]]
        if rest := sum(at_k[y] for y in ranked[most:]):
            shown.append(line("<tr><td>others</td><td>", rest, colours.GREY))
        return "".join(shown)

    body = f"<tbody {scene.live(map(lines, counts.tolist()))}></tbody>"
    head = (
        f"<tr><th>class</th><th></th><th>{'votes' if weights == 'uniform' else 'share'}</th></tr>"
    )
    result = f'<table class="rows tally"><thead>{head}</thead>{body}</table>'
    if weights == "distance" and table.distances[0, 0] == 0:
        result += markup.paragraph("remark", "A neighbour at distance zero outweighs all others.")
    return result
