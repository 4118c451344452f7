"""A visitor's picture: the vote on it, its neighbours, and the steps from picture to row."""

import io
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PIL import Image

from knn_core.classify import Added, DigitResult, classify_each, usual_reach
from knn_core.data.dataset import Dataset
from knn_core.data.pictures import Box
from knn_core.digit import windows
from knn_core.errors import InputError
from knn_core.experiment import Experiment
from knn_core.knn import evaluation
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
MARKED = (255, 110, 0)  # the colour of the ink that was taken


@dataclass(frozen=True)
class Picture:
    """What is to be classified."""

    content: bytes = b""  # an image file; empty for an empty pad
    example: int | None = None  # its number, if it is one of ours
    problem: str = ""  # why a file gave no picture
    box: Box | None = None  # around the digit, if the visitor dragged one
    chosen: int = 0  # of several digits, the one whose neighbours are shown
    origin: str = field(default="Draw one digit", compare=False)
    preview: str = field(default="", compare=False)  # for the pad to show, unless it is a drawing
    strokes: str = field(default="[]", compare=False)  # of a drawing, as the pad wrote them

    @property
    def whole(self) -> Box:
        return Box(0, 0, *Image.open(io.BytesIO(self.content)).size)

    @property
    def name(self) -> str:
        """By this, the pad knows whether the marks that have come are for what it shows."""
        return f"{zlib.crc32(self.content)} {self.box and tuple(self.box)}"


@dataclass(frozen=True)
class DigitView(RunView):
    script = "digit"

    picture: Picture
    prepare: bool = True
    added: tuple[Added, ...] = ()

    @property
    def is_private(self) -> bool:
        is_visitors = bool(self.picture.content) and self.picture.example is None
        return is_visitors or bool(self.added) or self.run.source.is_private

    @property
    def chosen(self) -> int:
        """A picture that is not searched for digits is one query, whichever digit was chosen."""
        return self.picture.chosen if self.prepare and self.run.source.digit_style else 0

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
        recipe = partial(
            ours.picture,
            prepare=self.prepare,
            has_added=bool(self.added),
            box=self.picture.box,
            chosen=self.chosen,
        )
        return Code(CodeSettings(self.run, k), recipe, files=files)

    def draw(self, scene: Scene) -> Html:
        run, data, added, reach = self.run, self.run.data, self.added, usual_reach(self.run)
        if self.picture.problem:
            raise InputError(self.picture.problem)
        if not self.picture.content:
            return markup.paragraph("lead", "Its nearest training images will appear here.")
        picture, k = self.picture, results.largest_k(run)
        found = classify_each(
            picture.content, run, k, prepare=self.prepare, added=added, box=picture.box
        )
        result = found[min(self.chosen, len(found) - 1)]
        readings = [evaluation.answers(*_vote(data, one), run.weights)[0] for one in found]
        counted = ballot.mark(scene, *_vote(data, result), run.weights, lines=ballot.BRIEF_LINES)
        tally = ballot.tally(data, run.weights)
        answer = markup.column(ballot.VERDICT, tally, kind="ballot", more=counted)
        remarks = [
            _outvoted(scene, data, result, readings[found.index(result)]),
            _several(len(found), found.index(result)),
            _warning(result, reach),
        ]
        beside = markup.column(_teaching(data, result, added), *remarks, grow=1.25)
        return [
            t'<div class="digit-answer">{answer}{beside}</div>',
            ranked.title(scene, _vote(data, result)[1]),
            _neighbours(scene, data, result, added),
            t'<details class="digit-steps"><summary>From picture to row</summary>',
            t"<div>{_steps(run, result)}</div></details>",
            t'<div class="taken" data-of="{picture.name}" hidden>',
            [
                _mark(scene, data, picture, one, number, by_k, is_chosen=one is result)
                for number, (one, by_k) in enumerate(zip(found, readings, strict=True))
                if one.ink is not None
            ],
            t"</div>",
        ]


def _vote(data: Dataset, result: DigitResult) -> tuple[Dataset, Neighbours]:
    """The vote needs only the neighbours' labels, wherever their rows are kept."""
    rows, labels = np.empty((len(result.labels), 0)), result.labels
    voters = Dataset(data.name, rows, labels, rows, labels, data.class_names)
    return voters, Neighbours(result.distances[None], np.arange(len(labels))[None])


def _mark(
    scene: Scene,
    data: Dataset,
    picture: Picture,
    result: DigitResult,
    number: int,
    by_k: np.ndarray,
    is_chosen: bool,
) -> Html:
    """A digit's ink and its reading at each k, which web/pad.js lays over the picture."""
    left, top, right, bottom = result.box.moved(picture.whole, Box(0, 0, 100, 100))
    place = f"left:{left:.2f}%;top:{top:.2f}%;width:{right - left:.2f}%;height:{bottom - top:.2f}%"
    ink = _small(result.steps["Digit"], 2 * STEP_SIDE)
    tinted = np.dstack([np.full((*ink.shape, 3), MARKED), 255 * ink]).astype(np.uint8)
    reading = scene.following(by_k, lambda label: markup.label(data, label))
    return (
        t'<div class="mark" style="{place}"><img src="{imaging.png(tinted)}" alt="">'
        t'<button value="{number}" aria-pressed="{str(is_chosen).lower()}" '
        t'title="Digit {number + 1}" {reading}></button></div>'
    )


def _outvoted(scene: Scene, data: Dataset, result: DigitResult, by_k: np.ndarray) -> Html:
    """The lesson about k: one row of one's own is nearest, and still has only one vote."""
    if result.indices[0] < len(data.X_train):
        return ""
    own = int(result.labels[0])
    lesson = (
        t'<p class="lesson">Your own {markup.label(data, own)} is nearest, but the others outvote '
        t'it. <button class="plain" data-set="k=1">Try k = 1</button></p>'
    )
    return t"<div {scene.following(by_k != own, lambda loses: lesson if loses else '')}></div>"


def _several(count: int, chosen: int) -> Html:
    if count == 1:
        return ""
    return t"<p><b>Digit {chosen + 1} of {count}.</b> Tap another in the picture.</p>"


def _warning(result: DigitResult, reach: float) -> Html:
    if not result.far:
        return ""
    return (
        t'<p class="far" role="alert"><b>This is far from every training image.</b> '
        t"d = {wording.number(result.distances[0])}, but 99% of test images are within "
        t"{wording.number(reach)}.</p>"
    )


def _teaching(data: Dataset, result: DigitResult, added: Sequence[Added]) -> Html:
    """Each button keeps its place whatever is added, so a second tap hits what the first did."""
    if not data.digit_style:
        return ""
    given = [one.label for one in added if np.array_equal(one.row, result.row)]
    buttons = [
        t'<button data-event="add {y}" aria-pressed="{str(y in given).lower()}" '
        t'aria-label="Add it as {name}">{markup.label(data, y)}</button>'
        for y, name in enumerate(data.class_names)
    ]
    words = "Added. Now draw it again." if given else "Wrong? Tap the right label."
    state = "" if added else t"disabled"
    undo = t'<button class="plain" data-event="undo" {state}>Undo adding</button>'
    return t'<div class="teach served"><p><span>{words}</span>{undo}</p><div>{buttons}</div></div>'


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
    """From picture to row, and then a place for web/digit.js."""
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


def _small(step: np.ndarray, side: int = STEP_SIDE) -> np.ndarray:
    """Shrunk, keeping the largest value of each block so that a fine line stays in view."""
    block = max(step.shape[:2]) // side
    if block < 2:
        return step
    if step.ndim == 3:
        return step[::block, ::block]
    return windows.largest(step, block)[::block, ::block]
