"""kNN in one picture: a query, its neighbours and their vote, for every k.

Each function takes the neighbour table of that one query, as deep as the slider goes.
"""

from knn_core.data.records import Observation
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours
from knn_core.knn.votes import MAJORITY
from knn_ui.views import ballot, displays, markup, ranked
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html


def wide(
    scene: Scene,
    run: Experiment,
    query: Observation,
    table: Neighbours,
    threshold: float = MAJORITY,
) -> Html:
    """Across the page."""
    data, display = run.data, displays.of(run.data)
    asked = display.query(run, query, in_full=True)
    found = _title(scene, table, asked), display.neighbours(scene, run, query, table, shape=1.3)
    counted = ballot.mark(scene, data, table, run.weights, query.label, threshold)
    answer = markup.heading("Their answer"), ballot.VERDICT, ballot.tally(data, run.weights)
    return markup.row(
        markup.column(markup.heading("The query"), asked, grow=2, kind="query") if asked else "",
        markup.column(*found, grow=6),
        markup.column(*answer, grow=2.6 if asked else 2, kind="ballot", more=counted),
    )


def narrow(
    scene: Scene,
    run: Experiment,
    query: Observation,
    table: Neighbours,
    threshold: float = MAJORITY,
) -> Html:
    """In half of the page. The top has a fixed height, so that nothing below it moves with k."""
    data, display = run.data, displays.of(run.data)
    asked, lines = display.query(run, query, in_full=False), ballot.BRIEF_LINES
    counted = ballot.mark(scene, data, table, run.weights, query.label, threshold, lines)
    answer = ballot.VERDICT, ballot.tally(data, run.weights)
    top = [
        markup.column(asked, kind="query") if asked else "",
        markup.column(*answer, grow=3, kind="ballot", more=counted),
    ]
    return [
        t'<div class="brief" style="--lines:{min(len(data.class_names), lines + 1)}">{top}</div>',
        _title(scene, table, asked),
        display.neighbours(scene, run, query, table, shape=2.5),
    ]


def _title(scene: Scene, table: Neighbours, asked: Html) -> Html:
    return ranked.title(scene, table, "Its" if asked else "The row and its")
