"""The server's machinery: the link, jobs, memory and visitors.

`insides.py` lists all that it needs of Streamlit beyond the documented interface.
"""
