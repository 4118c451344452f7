"""What belongs to one visitor: it stays in memory, out of shared caches, and leaves with them."""

import asyncio
import gc
import sys
from contextlib import suppress
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from knn_ui.cache import Cache

PRIVATE_BYTES = 400_000_000

# By default the server spools an upload of more than 1 MB to a temporary file.
MultiPartParser.spool_max_size = sys.maxsize

_farewells: dict[str, asyncio.TimerHandle] = {}


def belongings() -> dict[str, Any]:
    """The place for uploads and whatever is made of them. It is emptied when the visitor goes."""
    return st.session_state.setdefault("belongings", {})


def private_cache() -> Cache:
    return belongings().setdefault("cache", Cache(PRIVATE_BYTES))


def release(upload: UploadedFile) -> None:
    """Drop Streamlit's copy of a file, which would stay as long as the visitor does."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)


def _close_later(leaver: tuple[str, dict[str, Any]]) -> None:
    """Streamlit drops an expired visitor only when another one leaves, and keeps their files."""
    visitor, things = leaver

    def close() -> None:
        del _farewells[visitor]
        if not st.runtime.get_instance().is_active_session(visitor):
            st.runtime.get_instance().close_session(visitor)
            things.clear()
            asyncio.get_running_loop().call_later(1, gc.collect)

    if earlier := _farewells.pop(visitor, None):
        earlier.cancel()
    with suppress(RuntimeError):  # outside the server's loop, this is no disconnection
        grace = 0.9 * st.get_option("server.disconnectedSessionTTL")
        _farewells[visitor] = asyncio.get_running_loop().call_later(grace, close)


@st.cache_resource(scope="session", on_release=_close_later, show_spinner=False)
def watch_for_leaving() -> tuple[str, dict[str, Any]]:
    """Streamlit releases this when the connection drops."""
    context = get_script_run_ctx()
    return context.session_id if context else "", belongings()
