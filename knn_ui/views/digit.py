"""A visitor's picture: the vote on it, its neighbours, and the steps from picture to row."""

from collections.abc import Sequence
from html import escape

import numpy as np

from knn_core.classify import Added, DigitResult, classify_picture, usual_reach
from knn_core.data.dataset import Dataset
from knn_core.digit import windows
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours
from knn_ui.views import markup, neighbours, results, stroke_directions, text
from knn_ui.views.scene import Scene

TALLY_LINES = 3
STEP_SIDE = 80  # pixels are enough for a step's small picture
LEFT_TO_THE_PAD = {"Original"}


def draw(run: Experiment, picture: bytes, prepare: bool, added: Sequence[Added]) -> Scene:
    mine = f" · {len(added)} added by you" if added else ""
    scene, data = Scene(f"{run}{mine}", script="compare"), run.data
    reach = usual_reach(run)
    if not picture:
        scene.html = markup.paragraph("lead", "Its nearest training images will appear here.")
        return scene
    k = results.largest_k(len(data.X_train))
    result = classify_picture(picture, run, k, prepare=prepare, added=added)
    # The vote needs only the neighbours' labels, wherever their rows are kept.
    rows = np.empty((k, 0))
    voters = Dataset(data.name, rows, result.labels, rows, result.labels, data.class_names)
    table = Neighbours(result.distances[None], np.arange(k)[None])
    ballot = markup.column(
        neighbours.verdict(scene, voters, table, run.weights),
        neighbours.tally(scene, voters, table, run.weights, TALLY_LINES),
        kind="ballot",
    )
    beside = markup.column(_warning(result, reach), _teaching(data, result, added), grow=1.25)
    scene.html = (
        f'<div class="digit-answer">{ballot}{beside}</div>'
        f"{neighbours.title(scene, table)}{_neighbours(scene, data, result, added)}"
        f'<div class="digit-steps">{_steps(run, result)}</div>'
    )
    return scene


def _warning(result: DigitResult, reach: float) -> str:
    if result.distances[0] <= reach:
        return ""
    return (
        '<p class="far" role="alert"><b>This is far from every training image.</b> '
        f"d = {text.number(result.distances[0])}, but 99% of test images are within "
        f"{text.number(reach)}.</p>"
    )


def _teaching(data: Dataset, result: DigitResult, added: Sequence[Added]) -> str:
    if not data.digit_style:
        return ""
    given = [one.label for one in added if np.array_equal(one.row, result.row)]
    buttons = "".join(
        f'<button data-event="add {y}" aria-pressed="{str(y in given).lower()}" '
        f'aria-label="Add it as {escape(name)}">{markup.label(data, y)}</button>'
        for y, name in enumerate(data.class_names)
    )
    words = "Wrong? Click the right label to add it to your training rows."
    if given:
        words = "Added, with nothing to train. It now has one vote: draw it again."
    undo = ' <button class="plain" data-event="undo">Undo adding</button>' if added else ""
    return f'<div class="teach served"><p>{words}{undo}</p><div>{buttons}</div></div>'


def _neighbours(scene: Scene, data: Dataset, result: DigitResult, added: Sequence[Added]) -> str:
    cards, n_train = [], len(data.X_train)
    labels = {y: markup.label(data, y) for y in set(result.labels.tolist())}
    found = zip(result.indices.tolist(), result.labels.tolist(), result.distances, strict=True)
    for rank, (number, y, distance) in enumerate(found, 1):
        alt = f"Neighbour {rank}"
        if number < n_train:
            image = markup.example(data, number, alt, among=2 * rank)
        else:
            image = markup.image(data, added[number - n_train].row, alt)
            image += '<span class="yours">yours</span>'
        caption = neighbours.caption(rank, labels[y], distance)
        cards.append(markup.card(image, caption, f'data-rank="{rank}"', chosen=rank == 1))
    return neighbours.fitted(scene, cards, 2.1)


def _steps(run: Experiment, result: DigitResult) -> str:
    """From picture to row, and then a place for web/compare.js."""
    cards = [
        markup.card(markup.picture(_small(step), title), title)
        for title, step in result.steps.items()
        if title not in LEFT_TO_THE_PAD
    ]
    title = "Block counts" if "32×32 bitmap" in result.steps else "As a row"
    cards.append(markup.card(markup.image(run.data, result.row, title), title, "data-query"))
    if run.features.name == "strokes":
        directions = stroke_directions.picture(result.row, run.data)
        cards.append(markup.card(directions, "Directions"))
    legend = (
        '<span class="more">More in yours</span><br>'
        '<span class="less">More in #<b>1</b></span><br>Click a neighbour'
    )
    canvas = '<canvas role="img" aria-label="The difference from that neighbour"></canvas>'
    return f'{"".join(cards)}<div class="compared">{canvas}<p>{legend}</p></div>'


def _small(step: np.ndarray) -> np.ndarray:
    """Shrunk, keeping the largest value of each block so that a fine line stays in view."""
    block = max(step.shape[:2]) // STEP_SIDE
    if block < 2:
        return step
    if step.ndim == 3:
        return step[::block, ::block]
    return windows.largest(step, block)[::block, ::block]
