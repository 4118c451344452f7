"""The confusion matrix, the test rows behind each cell, a map, and suspect training rows."""

from knn_ui import frame
from knn_ui.controls import chosen, live, scoring, sidebar, widgets
from knn_ui.views import mistakes, results, suspects

CLASS_VIEWS = {"counts": "Counts", "shares": "Shares", "classes": "Per class", "map": "Map"}
AMOUNT_VIEWS = {"errors": "Errors", "map": "Map"}
TRAINING_VIEWS = {"suspects": "Suspects"}

run = sidebar.experiment()
k = live.k_slider(results.largest_k(run))
with (options := frame.options(align="center")):
    of_tests = AMOUNT_VIEWS if run.source.is_regression else CLASS_VIEWS
    name = widgets.buttons("View", "view", of_tests | TRAINING_VIEWS)
    judged = results.Scoring() if name == "suspects" else scoring.choose(run.source)
chosen.upgrade_link(run, name, k, judged)

view: mistakes.MistakesView
if name == "suspects":
    with options:
        also = dict.fromkeys(["test_row", "training_row"])
        shown = widgets.buttons("Training rows", "list", suspects.LISTS, also=also)
    view = suspects.Suspects(run, judged, shown, chosen.test_row(run), chosen.training_row(run))
elif name == "classes":
    view = mistakes.PerClass(run, judged)
elif name == "map":
    view = mistakes.Map(run, judged, chosen.test_row(run), chosen.training_row(run))
elif name == "errors":
    view = mistakes.Errors(run, judged, k, chosen.test_row(run))
else:
    as_shares = name == "shares"
    view = mistakes.ConfusionMatrix(
        run, judged, k, as_shares, chosen.cell(run), chosen.test_row(run)
    )

with options:
    live.download(*view.download_names(k), lambda: view.columns(k))
live.show(view, k)
