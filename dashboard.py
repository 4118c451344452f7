"""The entry: `python dashboard.py`, or `streamlit run dashboard.py`. The pages are in `pages/`."""

import streamlit as st

from knn_ui import navigation
from knn_ui.join import routes
from knn_ui.runtime import server

app = st.App(
    navigation.draw_page,
    lifespan=server.lifespan,
    routes=routes.ROUTES,
    middleware=server.MIDDLEWARE,
    on_script_error=server.apologise,
)

if __name__ == "__main__":
    app.run()
