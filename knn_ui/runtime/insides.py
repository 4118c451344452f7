"""All that the dashboard needs of Streamlit 1.69 beyond its documented interface.

Check these when its version changes. So does the browser's side: `web/page.js` reads the attribute
`data-test-connection-state`, the style sheets name Streamlit's `data-testid` attributes, and
`static_files.py` serves its `static` folder.
"""

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def session_id() -> str:
    """Of the page that this thread is running; empty in any other thread."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    """A session-scoped resource would say that too, but not that a session has come back."""
    return st.runtime.exists() and st.runtime.get_instance().is_active_session(session)


def close(session: str) -> None:
    """Streamlit would keep a session that has ended, with its files, until others leave."""
    st.runtime.get_instance().close_session(session)


def drop_upload(file: UploadedFile) -> None:
    """Streamlit would keep its content in the widget until the run ends, however long that waits,
    and in a store of its own for as long as the session lasts."""
    file.truncate(0)
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def stop_if_unwanted() -> None:
    """Streamlit ends a run that a newer one has replaced whenever the run reads its state."""
    if session_id():
        st.session_state.get("visitor")
