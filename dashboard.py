"""The entry: `streamlit run dashboard.py`. Each page is a script in `pages/`."""

import streamlit as st

from knn_ui import frame
from knn_ui.runtime import server

app = st.App(
    frame.draw_page,
    lifespan=server.lifespan,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
    on_script_error=server.apologise,
)
