"""What each index finds on the chosen data, for every stop of a slider. See web/work.js."""

from dataclasses import dataclass, field

import numpy as np

from knn_core.teaching.lessons import recall
from knn_core.teaching.lessons.recall import K, Outcome, TradeOff
from knn_core.teaching.recipes import ours
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import colours, displays, markup, results
from knn_ui.views.chart import Axis, Chart, line
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, RunView, Settings

LOOKS = [(colours.ORANGE, "dot"), (colours.BLUE, "dash"), (colours.PURPLE, "solid")]
FIRST_RECALL = 0.9  # the slider starts where the best index finds so much, and others still miss
CARDS = 150  # about so many rows pass through the lists


@dataclass(frozen=True)
class WorkAndRecall(RunView):
    script = "work"

    query: int | None  # its place among the test rows that are tried
    work: int | None = field(compare=False)  # distances a query; the browser changes it by itself

    @property
    def caption(self) -> str:
        tried = min(recall.QUERIES, self.run.sizes.n_test)
        return f"{self.run} · k = {K} · {tried} of the test rows"

    @property
    def follows_k(self) -> bool:
        return False

    @property
    def settings(self) -> Settings:
        own = {"lesson": "indexes", "index": "data", "query": self.query, "work": self.work}
        return super().settings | own

    def code(self, k: int) -> Code:
        return Code(CodeSettings(self.run, K), ours.indexes)

    def draw(self, scene: Scene) -> Html:
        result = recall.trade_off(self.run)
        stops, best = result.stops, np.max([one.recall for one in result.outcomes.values()], axis=0)
        words = [f"{count / result.n_train:.1%} of the rows measured" for count in stops]
        first = stops[np.argmax(best >= FIRST_RECALL)]
        scene.data = {"stops": stops, "words": words, "first": {"work": first}}
        chart = scene.chart(_chart(scene, result), "recall", "Recall against the work done")
        return [
            markup.paragraph("readout question", "What is lost by measuring only some rows?"),
            t'<div data-part="slider" class="work"></div>',
            markup.row(
                markup.column(chart, self._table(scene, result)),
                markup.column(*self._one_query(scene, result), grow=1.5),
            ),
        ]

    def _table(self, scene: Scene, result: TradeOff) -> Html:
        data = self.run.data
        lines = [markup.table_row(["Every row", "100%", results.shown(data, result.exact_score)])]
        for name, one in result.outcomes.items():
            found = scene.live(f"{share:.0%}" for share in one.recall)
            score = scene.live(results.shown(data, value) for value in one.score)
            lines.append(t"<tr><td>{name}</td><td {found}></td><td {score}></td></tr>")
        head = ["", "true neighbours found", "error" if data.is_regression else "accuracy"]
        return t"<div>{markup.table(head, lines)}</div>"

    def _one_query(self, scene: Scene, result: TradeOff) -> list[Html]:
        data, count = self.run.data, len(result.queries)
        query = _typical(result) if self.query is None else self.query % count
        row, true = int(result.queries[query]), result.exact[query]
        asked = data.observation(row, test=True)
        another = markup.served(markup.button("Another query", f"query={(query + 1) % count}"))
        name = markup.name(asked.title) or f"row {row}"
        top = [
            markup.card(displays.of(data).card(asked, "The query")),
            t"<span><b>Test {name}</b> {markup.label(data, data.y_test[row])}<br>"
            t'<b class="alarm">Orange</b> rows stand in for missed ones.</span>',
            another,
        ]
        lists = [t"<b>Every row</b><div>{[self._card(one) for one in true]}</div>"]
        for name, outcome in result.outcomes.items():
            lists.append(t"<b>{name}</b><div>{self._passing(scene, outcome, query, true)}</div>")
        return [t'<div class="asked">{top}</div>', t'<div class="scroll found">{lists}</div>']

    def _passing(self, scene: Scene, outcome: Outcome, query: int, true: np.ndarray) -> Html:
        """Every row that is ever in the list, nearest first. Each is shown only while it is."""
        distances, found = (column[:, query] for column in outcome.found)
        cards = []
        for _, row in sorted(set(zip(distances.flat, found.flat, strict=True))):
            look = "true" if row in true else "stand-in"
            looks = (look if row in listed else "beyond" for listed in found)
            cards.append(t"<div {scene.live(looks, 'class')}>{self._card(row)}</div>")
        return cards

    def _card(self, row: int) -> Html:
        data = self.run.data
        shown = displays.of(data).card(data.observation(row), "A neighbour", CARDS)
        return markup.card(shown, markup.label(data, data.y_train[row]))


def _typical(result: TradeOff) -> int:
    """The query for which the indexes find as much as they do for the middle one."""
    tables = np.array([one.found.indices for one in result.outcomes.values()])
    found = recall.are_true(tables, result.exact).sum(axis=(0, 1, 3))
    return int(np.argsort(found, kind="stable")[len(found) // 2])


def _chart(scene: Scene, result: TradeOff) -> Chart:
    shares = result.stops / result.n_train
    ticks = {"tickvals": [0.01, 0.03, 0.1, 0.3, 1], "tickformat": ".0%"}
    x = Axis("Rows measured (log scale)", (shares[0], 1.05), ticks, log=True)
    y = Axis("Found (recall)", (0, 1.03), {"tickformat": ".0%"})
    traces = [
        line(shares, one.recall, name, *look, hoverinfo="skip")
        for (name, one), look in zip(result.outcomes.items(), LOOKS, strict=True)
    ]
    chart = Chart(x, y, traces).compact()
    chart.marks.append(t"<g {scene.live(map(chart.rule, shares))}></g>")
    return chart
