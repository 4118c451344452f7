"""Visitors without browsers: each speaks Streamlit's protocol, so hundreds can act at once."""

import asyncio
import base64
import json
import time
import zlib
from typing import Any

import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect


class Phone:
    def __init__(self, url: str, socket: ClientConnection) -> None:
        self.url, self.socket, self.path, self.session = url, socket, "/", ""
        self.page, self.elements = "", list[Any]()
        self.outbox, self.token, self.sent = "", "", 0

    @staticmethod
    async def connect(url: str) -> Phone:
        stream = url.replace("http", "ws", 1) + "/_stcore/stream"
        patient: dict[str, Any] = {"open_timeout": 120, "ping_interval": None, "max_size": None}
        return Phone(url, await connect(stream, proxy=None, **patient))

    async def open(self, path: str) -> float:
        """The seconds until the page has run to its end."""
        address, _, query = path.partition("?")
        if self.page and address == self.path.partition("?")[0]:  # as a change of its controls
            self.path = path
            return await self.send("link", {"query": query, "whole": True})
        self.path, self.page = path, ""
        return await self._run()

    async def send(self, name: str, value: object) -> float:
        """As web/outbox.js does."""
        self.sent += 1
        outbox = {"to": self.token, "messages": [[self.sent, name, value]]}
        return await self._run(
            WidgetState(id=self.outbox, json_value=json.dumps({"outbox": outbox}))
        )

    async def _run(self, *changed: WidgetState) -> float:
        request, start = BackMsg(), time.perf_counter()
        rerun = request.rerun_script
        rerun.page_script_hash, self.elements = self.page, []
        rerun.page_name, _, rerun.query_string = self.path[1:].partition("?")
        rerun.widget_states.widgets.extend(changed)
        await self.socket.send(request.SerializeToString())
        while True:
            reply = await self._receive()
            if reply.HasField("new_session"):
                self.session = reply.new_session.initialize.session_id
            elif reply.HasField("navigation"):
                self.page = reply.navigation.page_script_hash
            elif kind := reply.delta.new_element.WhichOneof("type"):
                self.elements.append(element := getattr(reply.delta.new_element, kind))
                if getattr(element, "id", "").endswith("-page"):
                    self.outbox, self.token = element.id, _data(element)["token"]
            elif reply.HasField("script_finished") and not reply.script_finished:
                return time.perf_counter() - start

    async def upload(self, label: str, name: str, content: bytes) -> float:
        start, state = time.perf_counter(), WidgetState(id=self._find(label=label).id)
        request = BackMsg()
        request.file_urls_request.session_id = self.session
        request.file_urls_request.file_names.append(name)
        await self.socket.send(request.SerializeToString())
        [place] = (await self._receive("file_urls_response")).file_urls_response.file_urls
        await asyncio.to_thread(self._put, place.upload_url, name, content)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=place.file_id, file_urls=place
        )
        await self._run(state)
        return time.perf_counter() - start

    def scene(self) -> dict[str, Any] | None:
        """What the page shows, if it got that far."""
        for element in reversed(self.elements):
            if getattr(element, "id", "").endswith("-scene"):
                packed = _data(element)["scene"]
                return json.loads(zlib.decompress(base64.b64decode(packed)))
        return None

    def refusal(self) -> str:
        """The page's error message, if it shows one."""
        alerts = (element for element in self.elements if isinstance(element, Alert))
        return next((alert.body for alert in alerts if alert.format == Alert.ERROR), "")

    def _find(self, **endings: str) -> Any:
        [(field, ending)] = endings.items()
        return next(e for e in self.elements if str(getattr(e, field, "")).endswith(ending))

    async def _receive(self, field: str = "") -> ForwardMsg:
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            if not field or reply.HasField(field):
                return reply

    def _put(self, path: str, name: str, content: bytes) -> None:
        with requests.Session() as web:
            web.trust_env = False
            web.get(f"{self.url}/_stcore/health")
            headers = {"X-Xsrftoken": web.cookies["_streamlit_xsrf"] or ""}
            reply = web.put(self.url + path, files={"file": (name, content)}, headers=headers)
            reply.raise_for_status()


def _data(component: Any) -> Any:
    return json.loads(component.json or component.mixed.json)
