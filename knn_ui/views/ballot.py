"""One query's vote for every k. Python counts it, and web/ballot.js puts it in words and bars."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.knn import evaluation, votes
from knn_core.knn.algorithm import Neighbours
from knn_ui.views import colours, markup
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html, render

LINES, BRIEF_LINES = 8, 3  # classes with fewer votes share one more line
VERDICT = t'<p class="verdict" data-part="verdict"></p>'


def count(
    data: Dataset, table: Neighbours, weights: str, threshold: float = votes.MAJORITY
) -> dict[str, Any]:
    """Per k: the answer, whether it is a tie, and the votes so far of that neighbour's class."""
    [rows], [answers] = table.indices, evaluation.answers(data, table, weights, threshold)
    counted = {"distances": table.distances[0], "answers": answers}
    if not data.is_regression:
        tallies = votes.tally_by_k(table, data.y_train, weights, len(data.class_names))
        counted["voters"] = data.y_train[rows]
        counted["totals"] = tallies[np.arange(len(rows)), counted["voters"]]
        counted["tied"] = votes.is_tied(tallies) & (threshold == votes.MAJORITY)
    return {name: values.tolist() for name, values in counted.items()}


def looks(data: Dataset, labels: Iterable[int], weights: str, lines: int) -> dict[str, Any]:
    """How a vote among these classes is shown."""
    classes = {
        y: {"label": render(markup.label(data, y)), "colour": colours.of_class(y)} for y in labels
    }
    return {
        "classes": classes or None,
        "truth": None,
        "lines": lines,
        "isWeighted": weights == "distance",
        "isSteady": False,
    }


def mark(
    scene: Scene,
    data: Dataset,
    table: Neighbours,
    weights: str,
    truth: float | None = None,
    threshold: float = votes.MAJORITY,
    lines: int = LINES,
) -> Html:
    """For the tag of an element that holds `VERDICT`, and perhaps `tally`."""
    counted = count(data, table, weights, threshold)
    named = () if data.is_regression else {*counted["voters"], *counted["answers"]}
    counted["distances"] = counted["distances"][:1]  # only one at zero changes what is said
    scene.ballots.append(looks(data, named, weights, lines) | counted | {"truth": truth})
    return t'data-ballot="{len(scene.ballots) - 1}"'


def tally(data: Dataset, weights: str) -> Html:
    """A bar for each class that has votes: their number or, with 1/d, their share."""
    if data.is_regression:
        return ""
    counted = "votes" if weights == "uniform" else "share"
    return t"""<table class="rows tally">
        <thead><tr><th>class</th><th colspan="2">{counted}</th></tr></thead>
        <tbody data-part="tally"></tbody></table><p class="remark" data-part="note"></p>"""
