"""Rows that are images."""

from collections.abc import Sequence

from knn_core.data.records import Observation
from knn_core.data.spelling import listed
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours
from knn_ui.views import imaging, markup, ranked, stroke_directions, wording
from knn_ui.views.displays.display import Answered, Display
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

MAPPED = 400  # about as many as the map shows


class PictureDisplay(Display):
    listed, width = 24, 1

    def card(self, row: Observation, alt: str, among: int = 1) -> Html:
        image = imaging.example(self.data, row, alt, among)
        if row.picture and row.title:
            return t'{image}<span class="file">{_file_name(row)}</span>'
        return image

    def icon(self, row: Observation) -> str:
        return imaging.address(self.data, row, MAPPED)

    def query(self, run: Experiment, row: Observation, in_full: bool) -> Html:
        truth = "" if row.label is None else t"truly {markup.label(self.data, row.label)}"
        cards = [markup.card(self.card(row, "The query"), truth)]
        if in_full and run.features.name == "strokes":
            directions = stroke_directions.picture(row.values, self.data)
            cards.append(markup.card(directions, "Directions"))
        return cards

    def neighbours(
        self, scene: Scene, run: Experiment, query: Observation, table: Neighbours, shape: float
    ) -> Html:
        cards = []
        for rank, distance, number in ranked.each(table):
            row = self.data.observation(number)
            label = markup.label(self.data, self.data.y_train[number])
            image = self.card(row, f"Neighbour {rank}", among=3 * rank)
            cards.append(
                markup.card(image, ranked.caption(rank, label, distance), ranked.mark(rank))
            )
        return ranked.fitted(scene, cards, shape)

    def pair(self, rows: dict[str, Observation]) -> Html:
        cards = [
            markup.card(
                self.card(row, title), t"{markup.label(self.data, row.label or 0)}<br>{title}"
            )
            for title, row in rows.items()
        ]
        return t'<div class="copies">{cards}</div>'

    def listing(self, answers: Sequence[Answered]) -> Html:
        cards = [
            markup.card(
                imaging.example(self.data, row, row.title, len(answers)),
                t"{label} {share}<br>{_file_name(row)}",
                t'{click} title="{row.title}"',
                is_chosen,
            )
            for row, label, share, click, is_chosen in answers
        ]
        return markup.gallery(cards, 5.4)

    def summary(self) -> list[str]:
        height, width, *_ = self.data.image_shape or ()
        names = [wording.short(name) for name in self.data.class_names]
        size = f"images of {width}×{height} pixels"
        return [listed(names, 4), size] if names else [size]


def _file_name(row: Observation) -> str:
    return row.title.rpartition("/")[2]
