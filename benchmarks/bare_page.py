"""The least that Streamlit can do: one slider and one Plotly chart."""

import plotly.graph_objects as go
import streamlit as st

st.title("Bare")
k = st.slider("k", 1, 100, 5)
mark = {"type": "line", "x0": k, "x1": k, "y0": 0, "y1": 1}
st.plotly_chart(go.Figure([{"y": [1 / n for n in range(1, 101)]}], {"shapes": [mark]}), key="curve")
