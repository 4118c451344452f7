"""Uploads stay off the disk, and a large one comes in only when there is memory for it."""

import asyncio
import sys
import time

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from knn_core.data.own import limits
from knn_ui.runtime.jobs import RESERVATIONS
from knn_ui.runtime.memory import MB
from knn_ui.runtime.reservations import SMALL_BYTES

COPIES = 2  # that Streamlit makes of a file while it takes it in
LARGEST_BYTES = limits.MEGABYTES * MB
STALL_SECONDS = 3  # an upload that sends nothing for so long leaves its memory to others
RETRY_SECONDS = 0.3
PATIENCE_SECONDS = 300


class Gate:
    """Middleware that leaves an upload waiting in the network until there is room for it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        MultiPartParser.spool_max_size = sys.maxsize  # or all over 1 MB goes to a temporary file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        size = int(Headers(scope=scope).get("content-length", LARGEST_BYTES))
        if size <= SMALL_BYTES:
            return await self.app(scope, receive, send)
        room = _Room(COPIES * min(size, LARGEST_BYTES))

        async def receive_with_room() -> Message:
            arriving = asyncio.ensure_future(receive())
            await asyncio.wait([arriving], timeout=STALL_SECONDS)
            if not arriving.done():
                room.release()
            message = await arriving
            if message["type"] == "http.request":
                await room.claim()
            return message

        try:
            await self.app(scope, receive_with_room, send)
        except TimeoutError:
            refusal = PlainTextResponse("The server’s memory is full. Try again later.", 503)
            await refusal(scope, receive, send)
        finally:
            room.release()


class _Room:
    """The memory for one upload."""

    def __init__(self, nbytes: int) -> None:
        self.nbytes, self.is_held = nbytes, False

    async def claim(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.is_held:
            self.is_held = await asyncio.to_thread(RESERVATIONS.claim, self.nbytes)
            if not self.is_held:
                if time.monotonic() > deadline:
                    raise TimeoutError
                await asyncio.sleep(RETRY_SECONDS)

    def release(self) -> None:
        if self.is_held:
            self.is_held = False
            RESERVATIONS.release(self.nbytes)
