"""Draw, upload or photograph a digit, and see its nearest neighbours."""

import streamlit as st

from knn_core.errors import InputError
from knn_ui import frame
from knn_ui.controls import added_digits, live, picture_input, sidebar
from knn_ui.views import results
from knn_ui.views.digit import DigitView

run = sidebar.experiment(dataset="handwriting", features="strokes")
if not run.source.image_shape or run.source.is_regression:
    st.info("This dataset has no classes of images to compare a picture with.")
    picture_input.way_to_digits()
    st.stop()
k = live.k_slider(results.largest_k(run))

with st.container(key="digit_page"):
    picture, prepare = picture_input.ask(run)
    try:
        live.show(DigitView(run, picture, prepare, added_digits.current(run.source)), k)
    except InputError as error:  # shown here, it takes the answer's place beside the pad
        frame.problem(error)
