"""What a view may ask for, whatever the kind of data."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from knn_core.data.dataset import Dataset
from knn_core.data.records import Observation
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours
from knn_ui.views import markup, ranked
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

ROW_SHAPE = 3.2  # about a low box's width over its height


class Answered(NamedTuple):
    """A new row in a list of predictions."""

    row: Observation
    label: Html
    share: Html  # of the votes
    click: Html  # the attribute that chooses it
    is_chosen: bool


class Display(ABC):
    listed: ClassVar[int]  # new rows at a time
    width: ClassVar[float]  # that its rows need beside a chart, compared with an image

    def __init__(self, data: Dataset) -> None:
        self.data = data

    @abstractmethod
    def card(self, row: Observation, alt: str, among: int = 1) -> Html:
        """A row in little room, `among` so many others."""

    def icon(self, row: Observation) -> str | None:
        """The address of a tiny image that can stand for the row on a map, if there is one."""
        return None

    def query(self, run: Experiment, row: Observation, in_full: bool) -> Html:
        """The query beside its neighbours; nothing if `neighbours` shows it above them."""
        return ""

    @abstractmethod
    def neighbours(
        self, scene: Scene, run: Experiment, query: Observation, table: Neighbours, shape: float
    ) -> Html:
        """One query's neighbours, for every k. `shape` is about their box's width over height."""

    def neighbours_in_a_row(
        self, scene: Scene, run: Experiment, query: Observation, table: Neighbours
    ) -> Html:
        """The same in a low box, where features are compared row above row."""
        cards = [
            markup.card(
                self.card(self.data.observation(row), f"Neighbour {rank}", among=3 * rank),
                markup.label(self.data, self.data.y_train[row]),
                ranked.mark(rank),
            )
            for rank, _, row in ranked.each(table)
        ]
        return ranked.fitted(scene, cards, ROW_SHAPE)

    @abstractmethod
    def pair(self, rows: dict[str, Observation]) -> Html:
        """Two rows side by side, under their titles."""

    @abstractmethod
    def listing(self, answers: Sequence[Answered]) -> Html:
        """New rows with their predictions."""

    @abstractmethod
    def summary(self) -> list[str]:
        """What was understood of a visitor's file, beyond its numbers of rows and classes."""

    def remark(self, run: Experiment, query: Observation) -> Html:
        """What of the query the features could not use."""
        return ""

    def own_columns(self) -> dict[str, list[object]]:
        """The test rows as their file has them, for a download."""
        return {}
