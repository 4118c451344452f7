"""The confusion matrix, the test rows behind each cell, and a map."""

from knn_ui import frame
from knn_ui.controls import chosen, live, scoring, sidebar, widgets
from knn_ui.views import mistakes, results

CLASS_VIEWS = {"counts": "Counts", "shares": "Shares", "classes": "Per class", "map": "Map"}
AMOUNT_VIEWS = {"errors": "Errors", "map": "Map"}

run = sidebar.experiment()
k = live.k_slider(results.largest_k(run))
with (options := frame.options()):
    name = widgets.buttons(
        "View", "view", AMOUNT_VIEWS if run.source.is_regression else CLASS_VIEWS
    )
    judged = scoring.choose(run.source)
chosen.upgrade_link(run, name, k, judged)

view: mistakes.MistakesView
if name == "classes":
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
    file_name = f"{run.source.name}, predictions at k={k}.csv"
    live.download("Predictions", file_name, lambda: view.columns(k))
live.show(view, k)
