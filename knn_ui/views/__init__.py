"""From results to pictures. Nothing here imports Streamlit, so any thread can draw."""
