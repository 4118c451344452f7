"""One room: what its phones and its lecturer may do, and what follows from it.

Every method is quick and holds the lock, except `catch_up`, which does the arithmetic in between.
"""

import secrets
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np

from knn_core.errors import InputError
from knn_core.room import drawings
from knn_core.room.poll import Poll
from knn_core.room.topic import Topic
from knn_core.room.wall import FEATURES, Drawing, Found, Wall

MOST_PHONES = 600
MOST_DRAWINGS = 1200  # all fit on the wall; the phones share them evenly
MOST_EACH = 20
MOST_TRIES = 2 * MOST_EACH  # with those that were held back or removed
SECONDS_BETWEEN = 1.0  # one phone's drawings
MOST_POLLS = 100  # whose answers are kept, for a lecturer who goes back
FIRST_K = 3  # a young wall has too few of each class for more

type Intake = Literal["show", "hold", "stop"]  # what happens to new drawings
type Fate = Literal["unread", "far", "waiting", "shown", "removed"]  # of a phone's last drawing


@dataclass(eq=False)
class Phone:
    number: int
    is_here: bool = True  # connected at this moment
    is_barred: bool = False
    task: int = 0  # counts what it was asked for, so that no drawing is taken twice
    asked: int | None = None  # the class that it is drawing
    tries: int = 0
    sent_at: float = -np.inf
    last: Drawing | None = None
    fate: Fate | None = None
    found: Found | None = None


class Room:
    def __init__(self, code: str) -> None:
        self.code = code  # lets a phone in
        self.key = secrets.token_urlsafe()  # gives control, and is never shown
        self.phones: dict[str, Phone] = {}  # by the secret name that each has given itself
        self.admits_phones = True
        self.wall: Wall | None = None  # until the drawing starts
        self.intake: Intake = "show"
        self.waiting: tuple[Drawing, ...] = ()  # for approval
        self.too_far = 0  # drawings that were like no digit; only their number is kept
        self.k, self.features = FIRST_K, FEATURES[0]
        self.poll: Poll | None = None  # the one on the phones
        self.version = 0  # grows with every change
        self.used_at = time.monotonic()  # by the lecturer
        self._polls: dict[tuple[str, ...], Poll] = {}
        self._unread: tuple[Drawing, ...] = ()
        self._numbers = count(1)
        self._lock = threading.RLock()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            yield
            self.version += 1

    @property
    def head_count(self) -> int:
        """A phone whose screen is locked is still in the room."""
        with self._lock:
            return sum(not phone.is_barred for phone in self.phones.values())

    # What a phone may do.

    def join(self, name: str) -> Phone:
        with self._changing():
            if name not in self.phones:
                if not self.admits_phones:
                    raise InputError("This room takes no new phones. Ask to be let in.")
                if len(self.phones) >= MOST_PHONES:
                    raise InputError(f"This room is full, with {MOST_PHONES} phones. Share one.")
                self.phones[name] = Phone(next(self._numbers))
            phone = self.phones[name]
            phone.is_here = True
            if phone.asked is None and phone.fate is None:
                self._assign(phone)
            return phone

    def send(self, phone: Phone, task: int, strokes: object) -> None:
        """Take its drawing for that task. One that comes a second time is ignored."""
        with self._changing():
            if not self.wall or phone.asked is None or task != phone.task:
                return
            self._check_may_draw(phone)
            if time.monotonic() - phone.sent_at < SECONDS_BETWEEN:
                raise InputError("That was quick! Wait a moment, and send it again.")
            image = drawings.as_image(drawings.read_strokes(strokes), self.wall.topic.format)
            phone.last = Drawing(next(self._numbers), phone.number, phone.asked, image)
            phone.asked, phone.fate, phone.found = None, "unread", None
            phone.tries, phone.sent_at = phone.tries + 1, time.monotonic()
            self._unread += (phone.last,)

    def ask_for_another(self, phone: Phone, task: int) -> None:
        with self._changing():
            if phone.asked is None and task == phone.task:
                self._check_may_draw(phone)
                self._assign(phone)

    def choose(self, phone: Phone, poll: int, choice: int) -> None:
        with self._changing():
            if phone.is_barred or not self.poll or self.poll.number != poll:
                return
            if not self.poll.is_open:
                raise InputError("That answer came too late to count.")
            if choice in range(len(self.poll.choices)):
                self.poll.chosen[phone.number] = choice

    def _check_may_draw(self, phone: Phone) -> None:
        if phone.is_barred or self.intake == "stop":
            raise InputError("The room takes no drawings just now.")
        kept = self._kept()
        own = sum(drawing.phone == phone.number for drawing in kept)
        if own >= min(MOST_EACH, MOST_DRAWINGS // len(self.phones)) or phone.tries >= MOST_TRIES:
            raise InputError("You have drawn your share. Thank you!")
        if len(kept) >= MOST_DRAWINGS:
            raise InputError(f"The wall is full, with {MOST_DRAWINGS:,} drawings.")

    def _assign(self, phone: Phone) -> None:
        """Of the classes that this phone has drawn least, the one that the room has least of."""
        phone.task += 1
        phone.asked = phone.last = phone.fate = phone.found = None
        if self.wall:
            kept = self._kept()
            own = Counter(drawing.label for drawing in kept if drawing.phone == phone.number)
            drawn = Counter(drawing.label for drawing in kept)
            coming = Counter(other.asked for other in self.phones.values() if other.is_here)
            labels = range(len(self.wall.topic.classes))
            phone.asked = min(labels, key=lambda y: (own[y], drawn[y] + coming[y]))

    def _kept(self) -> tuple[Drawing, ...]:
        return (*self.wall.drawings, *self.waiting, *self._unread) if self.wall else ()

    # What the lecturer may do.

    def start(self, topic: Topic | None) -> None:
        """Begin with an empty wall or, without a topic, go back to waiting for the class."""
        if topic and topic.is_digits:
            drawings.known_digits()
        with self._changing():
            self.wall = Wall(topic) if topic else None
            self.waiting, self._unread, self.too_far, self.poll = (), (), 0, None
            # Only digits can be told from rude drawings without a person's eye.
            self.intake = "show" if topic and topic.is_digits else "hold"
            for phone in self.phones.values():
                phone.asked, phone.tries = None, 0
            for phone in self.phones.values():
                self._assign(phone)

    def set_intake(self, intake: Intake) -> None:
        with self._changing():
            self.intake = intake

    def classify_with(self, k: int, features: str) -> None:
        with self._changing():
            if (k, features) != (self.k, self.features):
                self.k, self.features = k, features
                for phone in self.phones.values():
                    phone.found = None

    def approve(self, numbers: Collection[int]) -> None:
        with self._changing():
            approved = [drawing for drawing in self.waiting if drawing.number in numbers]
            self.waiting = tuple(one for one in self.waiting if one.number not in numbers)
            self._show(approved)

    def remove(self, number: int) -> int | None:
        """That drawing goes from every screen. Gives its phone's number, unless it had gone."""
        with self._changing():
            gone = {drawing for drawing in self._kept() if drawing.number == number}
            self._discard(gone)
            return next((drawing.phone for drawing in gone), None)

    def bar(self, number: int) -> None:
        """Everything from the phone with that number goes, and it can send nothing more."""
        with self._changing():
            self._discard({drawing for drawing in self._kept() if drawing.phone == number})
            for poll in self._polls.values():
                poll.chosen.pop(number, None)
            for phone in self.phones.values():
                if phone.number == number:
                    phone.is_barred, phone.asked = True, None

    def let_back_in(self) -> None:
        """Every barred phone may draw again, in case a click went astray."""
        with self._changing():
            for phone in self.phones.values():
                if phone.is_barred:
                    phone.is_barred = False
                    self._assign(phone)

    def ask(self, question: str, choices: Sequence[str], is_open: bool, right: int | None) -> Poll:
        """Put a question on the phones. One that was asked before still has its answers."""
        with self._changing():
            key = question, *choices
            if key not in self._polls:
                if len(self._polls) >= MOST_POLLS:
                    del self._polls[next(iter(self._polls))]
                self._polls[key] = Poll(next(self._numbers), question, tuple(choices))
            self.poll = self._polls[key]
            self.poll.is_open, self.poll.right = is_open and right is None, right
            return self.poll

    def stop_asking(self) -> None:
        with self._changing():
            self.poll = None

    def _show(self, new: Sequence[Drawing]) -> None:
        if self.wall and new:
            self.wall = Wall(self.wall.topic, (*self.wall.drawings, *new))
            self._tell(new, "shown")
            for phone in self.phones.values():
                if phone.found and len(phone.found.drawings) < self.k:
                    phone.found = None  # it came early, and can now have more neighbours

    def _discard(self, gone: set[Drawing]) -> None:
        def without(some: Sequence[Drawing]) -> tuple[Drawing, ...]:
            return tuple(drawing for drawing in some if drawing not in gone)

        if self.wall:
            self.wall = Wall(self.wall.topic, without(self.wall.drawings))
        self.waiting, self._unread = without(self.waiting), without(self._unread)
        self._tell(gone, "removed")
        for phone in self.phones.values():
            if phone.found and gone.intersection(phone.found.drawings):
                phone.found = None

    def _tell(self, about: Collection[Drawing], fate: Fate) -> None:
        for phone in self.phones.values():
            if phone.last in about:
                phone.fate, phone.found = fate, None

    # What follows. The server calls this again and again, for all that has come meanwhile.

    def catch_up(self) -> None:
        self._sort_unread()
        self._find_neighbours()

    def _sort_unread(self) -> None:
        """Each new drawing is held back, left for approval or shown."""
        with self._lock:
            wall, new = self.wall, self._unread
        if not wall or not new:
            return
        far = set()
        if wall.topic.is_digits:
            fine = drawings.look_like_digits(np.array([one.image.ravel() for one in new]))
            far = {drawing for drawing, is_fine in zip(new, fine, strict=True) if not is_fine}
        with self._changing():
            passed = [one for one in self._unread if one in new and one not in far]
            self._unread = tuple(drawing for drawing in self._unread if drawing not in new)
            self.too_far += len(far)
            self._tell(far, "far")
            if self.intake == "show":
                self._show(passed)
            else:
                self.waiting += tuple(passed)
                self._tell(set(passed), "waiting")

    def _find_neighbours(self) -> None:
        with self._lock:
            wall, k, features = self.wall, self.k, self.features
            asking = {
                phone.last: phone
                for phone in self.phones.values()
                if phone.last and phone.fate == "shown" and not phone.found
            }
        if not wall or not asking:
            return
        rows = [row for row, drawing in enumerate(wall.drawings) if drawing in asking]
        found = wall.found(rows, k, features)
        with self._changing():
            if (self.wall, self.k, self.features) != (wall, k, features):
                return  # the lecturer has acted meanwhile, so the next round does it again
            for row, one in zip(rows, found, strict=True):
                if (phone := asking[wall.drawings[row]]).last is wall.drawings[row]:
                    phone.found = one
