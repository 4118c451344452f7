"""The phones' page and connection, on an app that has no other routes."""

import re

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from knn_core.room.topic import read_topic
from knn_ui.join import connections, routes
from knn_ui.runtime.static_files import WEB
from tests.sketches import sketch


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(connections, "ROUND_SECONDS", 0.01)
    monkeypatch.setattr(connections, "MESSAGE_SECONDS", 0)
    with TestClient(Starlette(routes=routes.ROUTES)) as client:
        yield client


@pytest.fixture
def room():
    room = connections.ROOMS.open()
    room.start(read_topic("cat house"))
    room.set_intake("show")
    yield room
    connections.ROOMS.close(room)


def join(client, room, name):
    return client.websocket_connect(f"/knn/join?room={room.code}&phone={name}")


def until(socket, words):
    """The first message in which those words stand."""
    for _ in range(8):
        if words in str(news := socket.receive_json()):
            return news
    raise AssertionError(f"no “{words}” in {news}")


def test_the_page_is_light(client):
    page = client.get("/join").text
    assert page == client.get("/any/base/join/").text and "streamlit" not in page.lower()
    files = re.findall(r'"web/\w+/([\w.]+)"', page)
    imported = re.findall(r'from "\./(.+)"', "".join((WEB / name).read_text() for name in files))
    assert set(imported) <= set(files)
    assert len(page) + sum((WEB / name).stat().st_size for name in files) < 100_000


def test_phones_see_each_others_drawings_until_one_is_removed(client, room):
    with join(client, room, "a") as first, join(client, room, "b") as second:
        first.send_json([1, "draw", until(first, "Draw: cat")["screen"]["number"], sketch("cat")])
        [cat] = until(first, "the first")["screen"]["drawings"]
        message = [7, "draw", until(second, "Draw: house")["screen"]["number"], sketch("house")]
        second.send_json(message)
        news = until(second, "The room says cat ✗")
        assert news["heard"] == 7 and news["screen"]["drawings"][1:] == [cat]
        assert room.key not in str(news)
        with join(client, room, "b") as again:  # as after a reload, unsure of its last message
            until(second, "another tab")
            again.send_json(message)
            until(again, "'heard': 7")
            assert len(room.wall.drawings) == room.head_count == 2
            room.remove(room.wall.drawings[0].number)
            assert cat not in until(again, "the first")["screen"]["drawings"]
        assert not until(first, "removed")["screen"]["drawings"]
        connections.ROOMS.close(room)
        until(first, "has closed")


def test_the_right_answer_reaches_no_phone_before_the_reveal(client, room):
    poll = room.ask("Which?", ["this", "that"], True, None)
    with join(client, room, "a") as phone:
        phone.send_json([1, "choose", poll.number, 1])
        assert until(phone, "Counted")["screen"]["right"] is None
        room.ask("Which?", ["this", "that"], True, 1)
        assert until(phone, "You were right")["screen"]["right"] == 1


def test_a_wrong_code_and_a_bad_drawing_get_a_message(client, room):
    with client.websocket_connect("/join?room=x&phone=a") as phone:
        until(phone, "No room with that code")
    with join(client, room, "a") as phone:
        phone.send_json([1, "draw", 1, "rude words"])
        assert "rude" not in str(until(phone, "could not be read"))


@pytest.mark.parametrize(
    "text", ["hello", "[" * 9999, '[1, "bar", 1, 1]', f'[1, "draw", 1, "{"x" * 20_000}"]'], ids=len
)
def test_what_the_page_never_sends_ends_the_connection(client, room, text):
    with join(client, room, "a") as phone, pytest.raises(WebSocketDisconnect):
        phone.send_text(text)
        until(phone, "what never comes")
    assert room.head_count == 1
