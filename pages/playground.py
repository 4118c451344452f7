"""kNN on points in the plane, and on a noisy curve."""

from knn_ui.controls import live, playground_sidebar

view = playground_sidebar.choose()
plane = playground_sidebar.answer_query(view)
k = live.k_slider(plane.largest_k)
live.show(view, k)
