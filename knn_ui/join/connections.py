"""Each phone's WebSocket. It says what it does, and is sent its whole screen when that changes.

So a phone that comes back needs no history, and one that reads slowly only skips some screens.
"""

import asyncio
import json
import logging
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from knn_core.errors import InputError
from knn_core.room.directory import Directory
from knn_core.room.lecture_room import Phone, Room
from knn_ui.join.phone_screen import screen_of

ROUND_SECONDS = 0.1  # drawings that come within one round are searched together
MESSAGE_SECONDS = 0.1  # between one phone's messages; any more wait in the network
PULSE_SECONDS = 5  # by which a phone tells a quiet room from a dead connection
LONGEST_MESSAGE = 20_000  # characters; the largest drawing takes about half
LONGEST_NAME = 64
NO_ROOM = "No room with that code is open. Check the code on the screen."
ELSEWHERE = "This phone has the room open in another tab."
GONE = WebSocketDisconnect, RuntimeError  # what writing to a phone that has left raises

ROOMS = Directory()


class Connection:
    def __init__(self, socket: WebSocket, room: Room, phone: Phone) -> None:
        self.socket, self.room, self.phone = socket, room, phone
        self.screen = screen_of(room, phone)
        self.heard = 0  # the number of the phone's last message, which it may now forget
        self.problem = ""  # with that message
        self.farewell = ""  # why it is to be closed
        self.has_news = asyncio.Event()

    def refresh(self) -> None:
        screen = screen_of(self.room, self.phone)
        if screen != self.screen:
            self.screen, self.problem = screen, ""
            self.has_news.set()

    def end(self, why: str) -> None:
        self.farewell = why
        self.has_news.set()

    async def speak(self) -> None:
        with suppress(*GONE):
            while not self.farewell:
                self.has_news.clear()
                news = {"heard": self.heard, "problem": self.problem}
                await self.socket.send_json(news | {"screen": self.screen.as_json()})
                while not await _is_set_within(self.has_news, PULSE_SECONDS):
                    await self.socket.send_json({})
            await _say_farewell(self.socket, self.farewell)

    async def listen(self) -> None:
        """Until the phone leaves, or sends something that web/join.js never would."""
        while (text := (await self.socket.receive()).get("text")) and len(text) <= LONGEST_MESSAGE:
            problem = ""
            try:
                self._act(json.loads(text))
            except InputError as error:
                problem = str(error)
            except ValueError, RecursionError:
                return
            self.refresh()
            self.problem = problem
            self.has_news.set()
            await asyncio.sleep(MESSAGE_SECONDS)

    def _act(self, message: object) -> None:
        """Acting on one twice does no harm, so a phone repeats any that it is unsure of."""
        match message:
            case [int(heard), "draw", int(task), strokes]:
                self.heard = heard
                self.room.send(self.phone, task, strokes)
            case [int(heard), "another", int(task), _]:
                self.heard = heard
                self.room.ask_for_another(self.phone, task)
            case [int(heard), "choose", int(poll), int(choice)]:
                self.heard = heard
                self.room.choose(self.phone, poll, choice)
            case _:
                raise ValueError("This is none of the page’s messages.")


_connections: dict[Room, dict[Phone, Connection]] = {}
_tasks: set[asyncio.Task[None]] = set()  # asyncio forgets a task that nobody holds


async def serve(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(*GONE):
        try:
            await _converse(_admit(socket))
            await socket.close()
        except InputError as error:
            await _say_farewell(socket, str(error))


def _admit(socket: WebSocket) -> Connection:
    code, name = (socket.query_params.get(name, "") for name in ("room", "phone"))
    if not (room := ROOMS.with_code(code)):
        raise InputError(NO_ROOM)
    phone = room.join(name[:LONGEST_NAME])
    if room not in _connections:
        _connections[room] = {}
        _tasks.add(task := asyncio.create_task(_keep_up(room)))
        task.add_done_callback(_tasks.discard)
    if earlier := _connections[room].get(phone):
        earlier.end(ELSEWHERE)
    _connections[room][phone] = Connection(socket, room, phone)
    return _connections[room][phone]


async def _converse(connection: Connection) -> None:
    speaking = asyncio.create_task(connection.speak())
    try:
        await connection.listen()
    finally:
        speaking.cancel()
        others = _connections.get(connection.room, {})
        if others.get(connection.phone) is connection:
            del others[connection.phone]
            connection.phone.is_here = False


async def _keep_up(room: Room) -> None:
    """For as long as the room is open: do its arithmetic in a thread, and tell its phones."""
    version = None
    while room in ROOMS.rooms():
        if room.version != version:
            version = room.version
            try:
                await asyncio.to_thread(room.catch_up)
            except Exception:  # one bad round must not end the lecture
                logging.getLogger(__name__).exception("The room could not catch up")
            for connection in _connections[room].values():
                connection.refresh()
        await asyncio.sleep(ROUND_SECONDS)
    for connection in _connections.pop(room).values():
        connection.end("This room has closed. Thank you!")


async def _say_farewell(socket: WebSocket, why: str) -> None:
    await socket.send_json({"farewell": why})
    await socket.close()


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()
