"""kNN in one picture."""

from knn_ui import frame
from knn_ui.controls import chosen, comparing, live, pretrained, scoring, sidebar
from knn_ui.views import by_features, home, results

run = sidebar.experiment()
with frame.options(align="center"):
    row = chosen.query_row(run)
    runs = comparing.row_above_row(run)
    judged = scoring.carried_over(run.source)
pretrained.prepare(*runs)

if runs:
    k = live.k_slider(min(results.largest_k(run), by_features.LARGEST_K))
    live.show(by_features.RowAboveRow(run, row, runs, scoring=judged), k)
else:
    k = live.k_slider(results.largest_k(run))
    live.show(home.OneQuery(run, row, scoring=judged), k)
