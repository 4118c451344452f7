"""Uploads stay off the disk, and come in only as fast as they are read."""

import asyncio
import math
import sys
import time

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from knn_ui.runtime import jobs, memory
from knn_ui.runtime.scheduler import SMALL_BYTES

UNREAD_BYTES = 0.1 * memory.BUDGET  # in files that are arriving or that no page has taken yet
LARGEST_SHARE = 0.8  # of that for one file, so that a large one never shuts out the small ones
COPIES = 2  # that Streamlit holds of each
UNREAD_SECONDS = 60  # after this, no page is going to take it
PATIENCE_SECONDS = 300

_unread: dict[str, tuple[float, float]] = {}  # by file: its size, and until when it counts


class Gate:
    """Middleware that leaves an upload waiting in the network until there is room for it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        MultiPartParser.spool_max_size = sys.maxsize  # or all over 1 MB goes to a temporary file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        size = int(Headers(scope=scope).get("content-length", UNREAD_BYTES))
        file, counted = scope["path"].rpartition("/")[2], min(size, LARGEST_SHARE * UNREAD_BYTES)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while _unread_bytes() + counted > UNREAD_BYTES or not _fits(COPIES * size):
            if time.monotonic() > deadline:
                refusal = PlainTextResponse("The server’s memory is full. Try again later.", 503)
                return await refusal(scope, receive, send)
            await asyncio.sleep(0.3)
        _unread[file] = counted, math.inf
        try:
            await self.app(scope, receive, send)
        finally:
            _unread[file] = counted, time.monotonic() + UNREAD_SECONDS


def release(upload: UploadedFile) -> None:
    """Drop Streamlit's copy of a file, which would stay as long as the session does."""
    _unread.pop(upload.file_id, None)
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)


def _unread_bytes() -> float:
    for file, (_, until) in list(_unread.items()):
        if until < time.monotonic():
            _unread.pop(file, None)
    return sum(size for size, _ in list(_unread.values()))


def _fits(size: int) -> bool:
    return size <= SMALL_BYTES or jobs.make_room(size + jobs.SCHEDULER.reserved, urgent=False)
