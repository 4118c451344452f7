"""The entry: `streamlit run dashboard.py`. Each page is a script in `pages/`."""

from knn_ui import frame

frame.navigation().run()
