"""Predict new rows with the chosen experiment."""

from knn_ui.controls import sidebar

run = sidebar.experiment()
