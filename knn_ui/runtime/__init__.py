"""Jobs, memory, visitors and the link. Only this folder knows how Streamlit works inside."""
