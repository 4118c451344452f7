"""A visitor's picture: the vote on it, its neighbours, and the steps from picture to row."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from knn_core.classify import Added, DigitResult, classify_picture, usual_reach
from knn_core.data.dataset import Dataset
from knn_core.digit import windows
from knn_core.errors import InputError
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours
from knn_core.teaching.recipes import ours
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import (
    ballot,
    displays,
    imaging,
    markup,
    ranked,
    results,
    stroke_directions,
    wording,
)
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, RunView, Settings

STEP_SIDE = 80  # pixels are enough for a step's small picture
LEFT_TO_THE_PAD = {"Original"}


@dataclass(frozen=True)
class Picture:
    """What is to be classified."""

    content: bytes = b""  # an image file; empty for an empty pad
    example: int | None = None  # its number, if it is one of ours
    problem: str = ""  # why a file gave no picture
    origin: str = field(default="Draw one digit", compare=False)
    preview: str = field(default="", compare=False)  # for the pad to show, unless it is a drawing
    strokes: str = field(default="[]", compare=False)  # of a drawing, as the pad wrote them


@dataclass(frozen=True)
class DigitView(RunView):
    script = "compare"

    picture: Picture
    prepare: bool = True
    added: tuple[Added, ...] = ()

    @property
    def is_private(self) -> bool:
        is_visitors = bool(self.picture.content) and self.picture.example is None
        return is_visitors or bool(self.added) or self.run.source.is_private

    @property
    def caption(self) -> str:
        return f"{self.run} · {len(self.added)} added by you" if self.added else str(self.run)

    @property
    def settings(self) -> Settings:
        own = {"example": self.picture.example or None, "prepare": None if self.prepare else False}
        return super().settings | own

    def code(self, k: int) -> Code | None:
        if not self.picture.content:
            return None
        files = {ours.PICTURE: self.picture.content}
        if self.added:
            files[ours.ADDED] = ours.added_file(self.added)
        recipe = partial(ours.picture, prepare=self.prepare, has_added=bool(self.added))
        return Code(CodeSettings(self.run, k), recipe, files=files)

    def draw(self, scene: Scene) -> Html:
        run, data, added, reach = self.run, self.run.data, self.added, usual_reach(self.run)
        if self.picture.problem:
            raise InputError(self.picture.problem)
        if not self.picture.content:
            return markup.paragraph("lead", "Its nearest training images will appear here.")
        k = results.largest_k(run)
        result = classify_picture(self.picture.content, run, k, prepare=self.prepare, added=added)
        # The vote needs only the neighbours' labels, wherever their rows are kept.
        rows = np.empty((k, 0))
        voters = Dataset(data.name, rows, result.labels, rows, result.labels, data.class_names)
        table = Neighbours(result.distances[None], np.arange(k)[None])
        counted = ballot.mark(scene, voters, table, run.weights, lines=ballot.BRIEF_LINES)
        tally = ballot.tally(data, run.weights)
        answer = markup.column(ballot.VERDICT, tally, kind="ballot", more=counted)
        beside = markup.column(_warning(result, reach), _teaching(data, result, added), grow=1.25)
        return [
            t'<div class="digit-answer">{answer}{beside}</div>',
            ranked.title(scene, table),
            _neighbours(scene, data, result, added),
            t'<div class="digit-steps">{_steps(run, result)}</div>',
        ]


def _warning(result: DigitResult, reach: float) -> Html:
    if result.distances[0] <= reach:
        return ""
    return (
        t'<p class="far" role="alert"><b>This is far from every training image.</b> '
        t"d = {wording.number(result.distances[0])}, but 99% of test images are within "
        t"{wording.number(reach)}.</p>"
    )


def _teaching(data: Dataset, result: DigitResult, added: Sequence[Added]) -> Html:
    if not data.digit_style:
        return ""
    given = [one.label for one in added if np.array_equal(one.row, result.row)]
    buttons = [
        t'<button data-event="add {y}" aria-pressed="{str(y in given).lower()}" '
        t'aria-label="Add it as {name}">{markup.label(data, y)}</button>'
        for y, name in enumerate(data.class_names)
    ]
    words = "Wrong? Click the right label to add it to your training rows."
    if given:
        words = "Added, with nothing to train. It now has one vote: draw it again."
    undo = t' <button class="plain" data-event="undo">Undo adding</button>' if added else ""
    return t'<div class="teach served"><p>{words}{undo}</p><div>{buttons}</div></div>'


def _neighbours(scene: Scene, data: Dataset, result: DigitResult, added: Sequence[Added]) -> Html:
    cards, n_train = [], len(data.X_train)
    labels = {y: markup.label(data, y) for y in set(result.labels.tolist())}
    found = zip(result.indices.tolist(), result.labels.tolist(), result.distances, strict=True)
    for rank, (number, y, distance) in enumerate(found, 1):
        alt = f"Neighbour {rank}"
        if number < n_train:
            image = displays.of(data).card(data.observation(number), alt, among=2 * rank)
        else:
            image = imaging.image(data, added[number - n_train].row, alt)
            image = t'{image}<span class="yours">yours</span>'
        caption = ranked.caption(rank, labels[y], distance)
        cards.append(markup.card(image, caption, ranked.mark(rank), chosen=rank == 1))
    return ranked.fitted(scene, cards, 2.1)


def _steps(run: Experiment, result: DigitResult) -> Html:
    """From picture to row, and then a place for web/compare.js."""
    cards = [
        markup.card(imaging.picture(_small(step), title), title)
        for title, step in result.steps.items()
        if title not in LEFT_TO_THE_PAD
    ]
    title = "Block counts" if "32×32 bitmap" in result.steps else "As a row"
    cards.append(markup.card(imaging.image(run.data, result.row, title), title, t"data-query"))
    if run.features.name == "strokes":
        directions = stroke_directions.picture(result.row, run.data)
        cards.append(markup.card(directions, "Directions"))
    legend = (
        t'<span class="more">More in yours</span><br>'
        t'<span class="less">More in #<b>1</b></span><br>Click a neighbour'
    )
    canvas = t'<canvas role="img" aria-label="The difference from that neighbour"></canvas>'
    return t'{cards}<div class="compared">{canvas}<p>{legend}</p></div>'


def _small(step: np.ndarray) -> np.ndarray:
    """Shrunk, keeping the largest value of each block so that a fine line stays in view."""
    block = max(step.shape[:2]) // STEP_SIDE
    if block < 2:
        return step
    if step.ndim == 3:
        return step[::block, ::block]
    return windows.largest(step, block)[::block, ::block]
