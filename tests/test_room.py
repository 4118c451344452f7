"""The room's rules, without a server."""

from collections import Counter

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from knn_core import Experiment, InputError, read_images
from knn_core.room import directory, drawings, lecture_room
from knn_core.room.directory import Directory
from knn_core.room.lecture_room import Room
from knn_core.room.topic import Topic, read_topic
from knn_core.room.wall import FEATURES, LARGEST_K
from tests.sketches import pen_digits, sketch


@pytest.fixture(autouse=True)
def _no_pause(monkeypatch):
    monkeypatch.setattr(lecture_room, "SECONDS_BETWEEN", 0)


def started(classes="0 1 7", phones=6, rounds=0):
    room = Room("123456")
    joined = [room.join(str(number)) for number in range(phones)]
    room.start(read_topic(classes))
    room.set_intake("show")
    for _ in range(rounds):
        for phone in joined:
            draw(room, phone)
    return room, joined


def draw(room, phone, what=None):
    room.ask_for_another(phone, phone.task)
    name = what or room.wall.topic.classes[phone.asked]
    room.send(phone, phone.task, sketch(name, 100 * phone.number + phone.task))
    room.catch_up()
    return phone.last


def on_screens(room):
    """Every drawing that the wall or any phone shows."""
    found = [phone.found for phone in room.phones.values() if phone.found]
    return {*room.wall.drawings, *(drawing for one in found for drawing in one.drawings)}


def test_the_classes_fill_evenly_whoever_draws():
    room, phones = started(phones=0)
    for number in range(9):  # one after the other, and each only once
        draw(room, room.join(f"late {number}"))
    assert Counter(room.wall.data.y_train) == {0: 3, 1: 3, 2: 3}
    phones = [room.join(f"together {number}") for number in range(6)]
    assert Counter(phone.asked for phone in phones) == {0: 2, 1: 2, 2: 2}
    assert {draw(room, phones[0]).label for _ in range(3)} == {0, 1, 2}


def test_a_phone_is_never_its_own_neighbour():
    room, [first, second] = started(phones=2)
    for _ in range(4):
        draw(room, first)
    assert first.found.drawings == () and not first.found.knew_class
    theirs = draw(room, second)
    assert first.found.drawings == (theirs,)
    assert [drawing.phone for drawing in second.found.drawings] == [first.number] * 3
    assert (room.wall.predictions("strokes")[:4] == theirs.label).all()


@pytest.mark.parametrize("features", FEATURES)
def test_the_wall_agrees_with_scikit_learn(features):
    room, _ = started(phones=7, rounds=3)
    wall, data = room.wall, room.wall.data
    X = Experiment(data, features).fitted().X_train.astype(float)
    ours = wall.predictions(features)
    for phone in set(wall.phones):
        own = wall.phones == phone
        for k in (1, 4, LARGEST_K):
            theirs = KNeighborsClassifier(k).fit(X[~own], data.y_train[~own])
            assert ours[own, k - 1].tolist() == theirs.predict(X[own]).tolist()


def test_real_handwriting_passes_and_is_learnt(shared):
    room, writers = started("", phones=0)[0], pen_digits(shared("pen"))
    for turn in range(4):
        for writer, digits in writers.items():
            phone = room.join(str(writer))
            room.ask_for_another(phone, phone.task)
            room.send(phone, phone.task, digits[phone.asked][turn])
        room.catch_up()
    right = room.wall.predictions("strokes")[:, 0] == room.wall.data.y_train
    assert room.too_far <= 4 and right.mean() > 0.9


def test_a_drawing_that_is_sent_twice_counts_once():
    room, [phone, *_] = started()
    task = phone.task
    for _ in range(2):
        room.send(phone, task, sketch("0"))
        room.ask_for_another(phone, task)
        room.catch_up()
    assert len(room.wall.drawings) == 1 and phone.task == task + 1
    room.start(read_topic("cat house"))
    room.send(phone, task + 1, sketch("1"))  # it was asked for before the new start
    room.catch_up()
    assert not room.wall.drawings and not room.waiting


def test_what_is_like_no_digit_is_not_even_kept():
    room, [phone, *_] = started(rounds=1)
    star = draw(room, phone, "star")
    assert (phone.fate, room.too_far) == ("far", 1)
    room.approve([star.number])
    assert star not in on_screens(room) and not room.waiting


def test_other_classes_wait_for_approval_unless_the_lecturer_says_otherwise():
    room, phones = started()
    room.start(read_topic("cat, house, star"))
    first, *others = (draw(room, phone) for phone in phones)
    assert not on_screens(room) and len(room.waiting) == 6
    room.approve([drawing.number for drawing in others])
    room.classify_with(1, "strokes")
    room.catch_up()
    assert on_screens(room) == set(others) and room.waiting == (first,)
    assert phones[1].found.prediction == others[0].label


def test_a_removed_drawing_leaves_every_screen_at_once():
    room, phones = started(rounds=2)
    rude = phones[0].found.drawings[0]
    room.remove(rude.number)
    assert rude not in on_screens(room)
    room.catch_up()
    assert rude not in on_screens(room) and len(phones[0].found.drawings) == 3


def test_one_that_is_removed_during_the_search_is_nobodys_neighbour(monkeypatch):
    room, [first, second] = started(phones=2)
    rude, search = draw(room, first), type(room.wall).found

    def slow_search(*arguments):
        room.remove(rude.number)
        return search(*arguments)

    monkeypatch.setattr(type(room.wall), "found", slow_search)
    draw(room, second)
    assert rude not in on_screens(room)


def test_a_barred_phone_loses_everything_and_sends_nothing():
    room, [rude, *_] = started(rounds=2)
    poll = room.ask("Which?", ["a", "b"], True, None)
    room.choose(rude, poll.number, 0)
    room.bar(rude.number)
    room.choose(room.join("0"), poll.number, 0)
    room.catch_up()
    assert rude.number not in {drawing.phone for drawing in on_screens(room)}
    assert (poll.counts(), room.head_count) == ([0, 0], 5)
    room.start(Topic())
    with pytest.raises(InputError):
        draw(room, rude)


def test_each_phone_has_one_answer_until_the_reveal():
    room, [one, two, *_] = started()
    poll = room.ask("Which?", ["a", "b"], True, None)
    for phone, choice in [(one, 0), (one, 1), (two, 1), (two, 2), (two, -1)]:
        room.choose(phone, poll.number, choice)
    room.ask("Another?", ["a", "b"], True, None)
    room.choose(one, poll.number, 0)
    assert room.poll.counts() == [0, 0]
    room.ask("Which?", ["a", "b"], True, 1)
    with pytest.raises(InputError, match="too late"):
        room.choose(one, poll.number, 0)
    assert room.poll.counts() == [0, 2]


@pytest.mark.parametrize("classes", ["0 1 7", "train, cat, star"])
def test_the_zip_opens_with_every_drawing_under_its_class(classes):
    wall = started(classes, phones=6, rounds=3)[0].wall
    opened = read_images(wall.as_zip())
    assert opened.class_names == list(wall.topic.classes)
    drawn = {drawing.image.tobytes(): drawing for drawing in wall.drawings}
    train, test = ([drawn[row.tobytes()] for row in X] for X in (opened.X_train, opened.X_test))
    assert [drawing.label for drawing in train + test] == [*opened.y_train, *opened.y_test]
    assert len(train) + len(test) == 18
    assert not {drawing.phone for drawing in train} & {drawing.phone for drawing in test}


@pytest.mark.parametrize(
    "strokes",
    [
        *(None, "text", [], [[]], [[1, 2]], [[[1, 2, 3]]], [[[1, 2], [3]]], [[["a", "b"]]], [{}]),
        *([[[0, 0], [value, 99]]] for value in (np.nan, np.inf, None, 1e9, 10**400)),
        [[[5, 5]]],
        [[[0, 0], [99, 99]]] * 101,
        [[[0, 0], [99, 99]] * 501],
    ],
    ids=lambda strokes: str(strokes)[:30],
)
def test_what_is_no_drawing_gets_a_message(strokes):
    with pytest.raises(InputError):
        drawings.read_strokes(strokes)


@pytest.mark.parametrize("typed", ["cat", "a b c d e f g h i j k", "cat, Cat", "a/b, c", "../a b"])
def test_classes_that_cannot_be(typed):
    with pytest.raises(InputError):
        read_topic(typed)


def test_one_phone_cannot_flood_the_wall(monkeypatch):
    room, [phone, other] = started(phones=2)
    with pytest.raises(InputError, match="your share"):
        while True:
            draw(room, phone)
    assert len(room.wall.drawings) == lecture_room.MOST_EACH
    monkeypatch.setattr(lecture_room, "SECONDS_BETWEEN", 60)
    draw(room, other)
    with pytest.raises(InputError, match="quick"):
        draw(room, other)


def test_the_limits_on_phones_and_rooms(monkeypatch):
    rooms = Directory()
    room, unused, *_ = (rooms.open() for _ in range(directory.MOST_ROOMS))
    for number in range(lecture_room.MOST_PHONES):
        room.join(str(number))
    with pytest.raises(InputError, match="full"):
        room.join("one more")
    room.admits_phones = False
    assert room.join("0").number == 1
    with pytest.raises(InputError, match="takes no more"):
        rooms.open()
    room.used_at = unused.used_at = room.used_at - 2 * directory.EMPTY_SECONDS
    rooms.open()
    assert rooms.with_key(room.key) is room and not rooms.with_code(unused.code)
    assert not rooms.with_key(room.code) and not rooms.with_key("")
    room.used_at -= directory.IDLE_SECONDS
    assert room not in rooms.rooms()
