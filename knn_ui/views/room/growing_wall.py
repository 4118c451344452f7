"""The wall of drawings, with the accuracy beside it, or the neighbours of one that is chosen."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from knn_core.experiment import Experiment
from knn_core.features.extractors import EXTRACTORS
from knn_core.knn.algorithm import Neighbours
from knn_core.room.wall import LARGEST_K, NOBODY, TITLE, Drawing, Wall
from knn_ui.views import explanation, imaging, markup, ranked, wording
from knn_ui.views.room import climb
from knn_ui.views.room.lobby import Invitation
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Settings, View

SHAPE = 1.7  # about the wall's width over its height
FEWEST_ROWS = 4  # so that the first drawings are not huge

_addresses: WeakKeyDictionary[Drawing, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class GrowingWall(View):
    script = "growing_wall"

    wall: Wall
    features: str
    chosen: int | None  # a drawing's number
    invitation: Invitation
    too_far: int
    last_removed_from: int | None  # the phone whose drawing was just removed

    @property
    def caption(self) -> str:
        held = f" · {self.too_far} held back as no digit" if self.too_far else ""
        features = EXTRACTORS[self.features].title
        return f"{TITLE} · {features} · L2 · neighbours from other phones only{held}"

    @property
    def settings(self) -> Settings:
        return {"room_features": self.features}

    def draw(self, scene: Scene) -> Html:
        wall, numbers = self.wall, [drawing.number for drawing in self.wall.drawings]
        are_right = np.ones((len(numbers), 1), bool)
        if wall.can_classify:
            are_right = wall.are_right(self.features)
        rings: dict[int, Html] = {}
        if self.chosen in numbers:
            row = numbers.index(self.chosen)
            table = self._neighbours(row)
            rings = {i: t"<i {ranked.mark(rank)}></i>" for rank, _, i in ranked.each(table)}
            rings[row] = t'<i class="own"></i>'
            beside = self._explained(scene, row, table)
        else:
            beside = [climb.draw(scene, wall, self.features, are_right), self.invitation.html()]
        cells = [
            cell(drawing, f"drawing={drawing.number}", _look(scene, right), rings.get(row, ""))
            for row, (drawing, right) in enumerate(zip(wall.drawings, are_right, strict=True))
        ]
        return markup.row(
            markup.column(by_class(wall, cells), self._offer_to_bar(), grow=7),
            markup.column(beside, grow=3.3, kind="beside-wall"),
        )

    def _neighbours(self, row: int) -> Neighbours:
        table = self.wall.neighbours(np.array([row]), LARGEST_K, self.features)
        return table.first(int(np.count_nonzero(table.indices != NOBODY)))

    def _explained(self, scene: Scene, row: int, table: Neighbours) -> Html:
        drawing, data = self.wall.drawings[row], self.wall.data
        buttons = [
            markup.button("Back", "drawing="),
            event_button("Remove", f"remove {drawing.number}"),
            event_button("Remove all from its phone", f"bar {drawing.phone}"),
        ]
        why: Html = markup.paragraph("lead", "No other phone has drawn anything yet.")
        if table.indices.size:
            run = Experiment(data, self.features if data.digit_style else "raw")
            why = explanation.narrow(scene, run, data.observation(row), table)
        return [t'<nav class="served moderate">{buttons}</nav>', why]

    def _offer_to_bar(self) -> Html:
        if self.last_removed_from is None:
            return ""
        button = event_button("Remove all from its phone", f"bar {self.last_removed_from}")
        return t'<nav class="served moderate">The drawing is gone. {button}</nav>'


@dataclass(frozen=True)
class Review(View):
    """Drawings that wait for approval. It approves only those that it shows."""

    script = "growing_wall"

    waiting: Wall

    @property
    def caption(self) -> str:
        return "Nobody else has seen these. ✕ removes one; with Shift, all from its phone."

    @property
    def settings(self) -> Settings:
        return {}

    @property
    def follows_k(self) -> bool:
        return False

    def draw(self, scene: Scene) -> Html:
        drawings = self.waiting.drawings
        if not drawings:
            return markup.paragraph("lead", "No drawing is waiting. New ones will appear here.")
        numbers = " ".join(str(drawing.number) for drawing in drawings)
        words = f"Approve {wording.counted(len(drawings), 'drawing')}"
        cells = [cell(drawing, "", t'class="drawing"') for drawing in drawings]
        approve = event_button(words, f"approve {numbers}")
        return [t'<nav class="moderate">{approve}</nav>', by_class(self.waiting, cells)]


def by_class(wall: Wall, cells: list[Html]) -> Html:
    """A column for each class. They widen together, in steps, as the longest one grows."""
    data, classes = wall.data, range(len(wall.topic.classes))
    longest, across = np.bincount(data.y_train, minlength=1).max(), 1
    while max(FEWEST_ROWS, math.ceil(longest / across)) * SHAPE > 1.15 * across * len(classes):
        across += 1
    rows = max(FEWEST_ROWS, math.ceil(longest / across))
    columns = [
        t"<div>{markup.label(data, y)}{[cells[i] for i in np.flatnonzero(data.y_train == y)]}</div>"
        for y in classes
    ]
    sizes = f"--classes:{len(classes)};--across:{across};--rows:{rows}"
    return t'<div class="wall"><div style="{sizes}">{columns}</div></div>'


def cell(drawing: Drawing, setting: str, look: Html, ring: Html = "") -> Html:
    if drawing not in _addresses:
        _addresses[drawing] = imaging.png(drawing.image)
    number = drawing.number
    return (
        t'<div {look} data-number="{number}" data-phone="{drawing.phone}">'
        t'<button data-set="{setting}"><img class="crisp" src="{_addresses[drawing]}" '
        t'alt="Drawing {number}"></button>{ring}</div>'
    )


def event_button(words: str, event: str) -> Html:
    return t'<button class="plain" data-event="{event}">{words}</button>'


def _look(scene: Scene, is_right: np.ndarray) -> Html:
    """A drawing is marked at each k that gets it wrong."""
    if is_right.all():
        return t'class="drawing"'
    return scene.live(("drawing" if right else "drawing wrong" for right in is_right), "class")
