"""What is in the data: examples of each class, or a scatter plot of a table."""

from knn_ui import frame
from knn_ui.controls import by_kind, live, sidebar

run = sidebar.experiment(measures=False)
with frame.beside_title(), frame.options("axes"):
    view = by_kind.of(run.source).explore(run)
live.show(view)
