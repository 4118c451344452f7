"""Uploads stay off the disk, and come in only as fast as the memory budget allows."""

import asyncio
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

PATIENCE_SECONDS = 180
COPIES = 2  # while it arrives: the form's, and Streamlit's
READING_FACTOR = 8  # reading a file takes up to this many times its size
READING_BYTES = 0.3 * memory.BUDGET  # but one is read at a time, so this much is room for any


class Gate:
    """Middleware that leaves an upload waiting in the network until there is room to read it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.arriving = app, 0
        MultiPartParser.spool_max_size = sys.maxsize  # or all over 1 MB goes to a temporary file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        size = int(Headers(scope=scope).get("content-length", 200 * memory.MB))
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._has_room_for(size):
            if time.monotonic() > deadline:
                refusal = PlainTextResponse("The server’s memory is full. Try again later.", 503)
                return await refusal(scope, receive, send)
            await asyncio.sleep(0.5)
        self.arriving += COPIES * size
        try:
            await self.app(scope, receive, send)
        finally:
            self.arriving -= COPIES * size

    def _has_room_for(self, size: int) -> bool:
        busy = self.arriving + jobs.SCHEDULER.reserved
        if not busy:  # nothing to wait for: the scheduler will say so if it cannot be read
            return jobs.make_room(COPIES * size, False) or memory.free() > 0
        return busy + COPIES * size + min(READING_FACTOR * size, READING_BYTES) < memory.free()


def release(upload: UploadedFile) -> None:
    """Drop Streamlit's copy of a file, which would stay as long as the session does."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)
