"""Plotly figures, a module per page."""
