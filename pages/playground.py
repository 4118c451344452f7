"""kNN on points in the plane, and on a noisy curve."""

from functools import partial

from knn_ui.controls import live
from knn_ui.controls import playground as controls
from knn_ui.runtime import browser, jobs, link
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Cost
from knn_ui.views import playground

DRAWING = Cost(0.25, 30 * MB)
PATIENCE_SECONDS = 2  # a progress bar would take the picture from under the pointer

source, ground, choice = controls.choose()
key = source.key, choice
plane = jobs.compute(("plane", key), lambda: choice.plane(ground.data), memo=source.memo)
live.k_slider(plane.largest_k)

# The query has a message of its own, so that the scene stays as it is while the query moves.
names = {"ground": str(hash(source.key)), "stamp": str(hash(key))}
query = controls.query(ground)
settings = playground.settings(choice, query, controls.tool(ground), link.flag("bayes", True))
browser.mount(
    "query", "query", names | {"settings": settings, "answer": playground.answer(plane, query)}
)

draw = partial(playground.draw, ground, choice, names)
live.show(("playground", key), draw, DRAWING, source.memo, "Voting", patience=PATIENCE_SECONDS)
