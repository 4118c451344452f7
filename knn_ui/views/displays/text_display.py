"""Rows that are texts. A neighbour has the words marked that it shares with the query."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from knn_core.data.records import Observation
from knn_core.data.spelling import listed
from knn_core.data.words import marked, words_in
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours
from knn_ui.views import markup, ranked, wording
from knn_ui.views.displays.display import Answered, Display
from knn_ui.views.displays.table_display import TableDisplay
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

# How many letters of a text are sent to the browser:
IN_FULL, IN_A_LIST, ON_A_CARD = 3000, 600, 120
NO_XML = re.compile(r"[\0-\x1f\ud800-\udfff\ufffe\uffff]")


class TextDisplay(Display):
    listed, width = 50, 1.4

    def card(self, row: Observation, alt: str, among: int = 1) -> Html:
        text = _start(row, ON_A_CARD)
        return t'<u class="excerpt" dir="auto" title="{text}">{text}</u>'

    def query(self, run: Experiment, row: Observation, in_full: bool) -> Html:
        truth = "" if row.label is None else t"truly {markup.label(self.data, row.label)} "
        return [
            t'<p class="sentence scroll" dir="auto">{_start(row, IN_FULL)}</p>',
            t'<p class="remark">{truth}{markup.name(row.title)}</p>' if truth or row.title else "",
        ]

    def neighbours(
        self, scene: Scene, run: Experiment, query: Observation, table: Neighbours, shape: float
    ) -> Html:
        return [self.neighbours_in_a_row(scene, run, query, table), self.remark(run, query)]

    def neighbours_in_a_row(
        self, scene: Scene, run: Experiment, query: Observation, table: Neighbours
    ) -> Html:
        words, lines = set(words_in(str(query.values))), []
        for rank, distance, number in ranked.each(table):
            row = self.data.observation(number)
            label = markup.label(self.data, self.data.y_train[number])
            cells = [f"#{rank}", label, passage(row, words), f"d = {wording.number(distance)}"]
            lines.append(markup.table_row(cells, ranked.mark(rank)))
        return texts_table(lines)

    def remark(self, run: Experiment, query: Observation) -> Html:
        features: Any = run.fitted().transform
        remark = features.remark(str(query.values))
        return markup.paragraph("remark unused", remark) if remark else ""

    def pair(self, rows: dict[str, Observation]) -> Html:
        first, second = (set(words_in(str(row.values))) for row in rows.values())
        return [
            t'<p class="remark">{markup.label(self.data, row.label or 0)} {title}</p>'
            t"{passage(row, first & second)}"
            for title, row in rows.items()
        ]

    def listing(self, answers: Sequence[Answered]) -> Html:
        lines = [
            markup.table_row(
                [t"<button>{self.card(row, '')}</button>", label, share],
                t'{click} class="chosen"' if is_chosen else click,
            )
            for row, label, share, click, is_chosen in answers
        ]
        head = ["", "prediction", "" if self.data.is_regression else "vote share"]
        return markup.table(head, lines, "new")

    def summary(self) -> list[str]:
        names = [wording.short(name) for name in self.data.class_names]
        size = f"texts of about {self.data.width:,} letters"
        return [listed(names, 4), size] if names else [size]

    def own_columns(self) -> dict[str, list[object]]:
        return TableDisplay(self.data).own_columns() or {"text": self.data.X_test.tolist()}


def passage(row: Observation, words: Collection[str] = ()) -> Html:
    """The first lines of a text, with these words marked. A click shows more."""
    pieces = [
        t"<mark>{piece}</mark>" if is_marked else piece
        for piece, is_marked in marked(_start(row, IN_A_LIST), words)
    ]
    return t'<span class="passage" dir="auto" tabindex="-1" title="{row.title}">{pieces}</span>'


def texts_table(lines: Sequence[Html]) -> Html:
    return t'<div class="scroll"><table class="rows texts"><tbody>{lines}</tbody></table></div>'


def _start(row: Observation, letters: int) -> str:
    """With single spaces, and without the control signs that a saved picture cannot hold."""
    text = str(row.values)
    return " ".join(NO_XML.sub(" ", text[:letters]).split()) + ("…" if len(text) > letters else "")
