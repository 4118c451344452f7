"""The server's life: what it prepares, how it keeps tidy, and what it does with an error."""

import asyncio
import gc
import importlib
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec

import streamlit as st
from starlette.middleware import Middleware

from knn_core.search import warm_up
from knn_ui.runtime import insides, jobs, memory, static_files, uploads, visitors
from knn_ui.runtime.store import STORE

MIDDLEWARE = [Middleware(static_files.StaticFiles), Middleware(uploads.Gate)]
TIDY_SECONDS = 5
UNUSED_SECONDS = 15 * 60  # a large result that nobody has used for so long is dropped
HEAD_START_SECONDS = 2.5  # for the first page, before the tuned search loads
LIBRARIES = [  # those that pages import only when they need them
    "knn_core.classify",
    "pandas",
    "sklearn.cluster",
    "sklearn.datasets",
    "sklearn.decomposition",
    "sklearn.feature_extraction.text",
]
SWITCH_SECONDS = 0.001  # a click waits this long for Python, each time that a busy job has it
OPEN_FILES = 10_240  # a visitor takes four; a Mac starts with 256, and older ones allow no more
WITHOUT_ONNX_RUNTIME = "Python 3.14 would add the pretrained features, which need ONNX Runtime."


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    memory.keep_compact()
    sys.setswitchinterval(SWITCH_SECONDS)
    allow_open_files()
    print(f"The kNN dashboard is at {own_address()}", flush=True)
    if sys.version_info >= (3, 15) and not find_spec("onnxruntime"):
        print(WITHOUT_ONNX_RUNTIME, flush=True)
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an `st.App`
        threading.Thread(target=webbrowser.open, args=[own_address()], daemon=True).start()
    _load_libraries()  # while the browser starts; the port is open, so its request waits
    warm_up.in_background(HEAD_START_SECONDS)
    tidying = asyncio.create_task(_keep_tidy())
    yield
    tidying.cancel()
    jobs.SCHEDULER.stop()


def own_address() -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    path = st.get_option("server.baseUrlPath").strip("/")
    host = st.get_option("server.address")
    host = "localhost" if host in (None, "", "127.0.0.1", "0.0.0.0", "::") else host
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path}"


def apologise(error: Exception) -> bool:
    """Streamlit has logged the traceback. The visitor sees neither it nor the paths in it."""
    st.error(
        "Something went wrong on our side. Change a setting or reload the page; if it happens "
        "again, the server’s log has the details.",
        icon=":material/error:",
    )
    return True


def allow_open_files() -> None:
    """Raise the limit on open files, which connections count towards. Windows has none."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _load_libraries() -> None:
    """Before any page runs. These libraries look for each other in `sys.modules`, where they
    would find one that another thread has only half imported."""
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.collect()
    gc.freeze()  # a collection stops every visitor, and now need not look through the libraries


async def _keep_tidy() -> None:
    """One round for all who have left, so that a class leaving costs one collection."""
    sessions: set[str] = set()
    resident = memory.free()
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        sessions |= {visitor.session for visitor in visitors.everyone()}
        long_ago = time.monotonic() - UNUSED_SECONDS
        dropped = visitors.tidy_up()
        dropped |= STORE.drop(lambda _, entry: entry.is_large and entry.last_used < long_ago)  # noqa: B023
        sessions = _close_ended(sessions)
        if dropped or memory.free() < resident - memory.HEADROOM / 2:
            await asyncio.to_thread(memory.give_back)
            resident = memory.free()


def _close_ended(sessions: set[str]) -> set[str]:
    """Gives those that are still open."""
    recent = {v.session for v in visitors.everyone() if v.seconds_away <= visitors.RESULTS_SECONDS}
    ended = {session for session in sessions - recent if not insides.is_connected(session)}
    for session in ended:
        insides.close(session)
    return sessions - ended
