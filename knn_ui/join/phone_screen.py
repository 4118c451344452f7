"""What one phone shows now, in words and pictures. web/join.js only lays it out."""

from typing import Any, NamedTuple

from knn_core.room.lecture_room import Phone, Room
from knn_core.room.poll import Poll
from knn_core.room.wall import Drawing, Found
from knn_ui.views import colours, imaging

NOT_SHOWN = {
    "unread": ("Sent", "Looking for its neighbours…"),
    "far": ("That is far from every digit", "So nobody will see it. Try again, large and clear."),
    "waiting": ("Sent", "It joins the wall once your lecturer has approved it."),
    "removed": ("It is off the wall", "Your lecturer has removed that drawing."),
}


class PhoneScreen(NamedTuple):
    """Quick to make and to compare, since every phone's is, after each change in its room."""

    view: str  # a section of web/join.html
    title: str
    note: str = ""
    number: int = 0  # of the task or the poll, which the phone's reply names
    classes: tuple[str, ...] = ()
    drawings: tuple[Drawing, ...] = ()  # its own, then its neighbours
    choices: tuple[str, ...] = ()
    chosen: int | None = None
    right: int | None = None
    is_open: bool = False  # whether its buttons may be pressed

    def as_json(self) -> dict[str, Any]:
        cards = [
            {
                "image": imaging.png(drawing.image),
                "name": self.classes[drawing.label],
                "colour": drawing.label % len(colours.PALETTE),
            }
            for drawing in self.drawings
        ]
        return self._asdict() | {"drawings": cards}


def screen_of(room: Room, phone: Phone) -> PhoneScreen:
    wall, poll, asked = room.wall, room.poll, phone.asked
    if phone.is_barred:
        return PhoneScreen("note", "You are out of this room", "Your drawings have been removed.")
    if poll:
        return _question(poll, poll.chosen.get(phone.number))
    if wall and asked is not None and room.intake != "stop":
        name = wall.topic.classes[asked]
        title = f"Draw the digit {name}" if wall.topic.is_digits else f"Draw: {name}"
        return PhoneScreen("pad", title, "The whole room will see it, without a name.", phone.task)
    if not wall or not (last := phone.last) or not (fate := phone.fate):
        return PhoneScreen("note", "You are in", "Look up. This page will follow the room.")

    may_go_on = room.intake != "stop" and fate != "unread"
    answer = PhoneScreen("answer", "", "", phone.task, is_open=may_go_on)
    if not (found := phone.found):
        title, note = NOT_SHOWN.get(fate, NOT_SHOWN["unread"])
        return answer._replace(title=title, note=note)
    classes = wall.topic.classes
    title, note = _verdict(found, last.label, classes)
    return answer._replace(
        title=title, note=note, classes=classes, drawings=(last, *found.drawings)
    )


def _verdict(found: Found, truth: int, classes: tuple[str, ...]) -> tuple[str, str]:
    if not found.drawings:
        return "Yours is the first", "There is nothing to compare it with yet."
    is_right = found.prediction == truth
    said = f"The room says {classes[found.prediction]} {'✓' if is_right else '✗'}"
    if not found.knew_class:
        return said, f"Nobody else had drawn “{classes[truth]}”. Now it knows one: yours."
    if found.is_tied:
        return said, "The vote was a tie, so the smallest label won."
    if is_right:
        return said, "Your classmates’ drawings have taught it that."
    return said, "Yours will help with the next one that looks like it."


def _question(poll: Poll, chosen: int | None) -> PhoneScreen:
    if poll.is_open:
        note = "Choose one. The room sees only the totals."
        note = note if chosen is None else "Counted. You can change it until the reveal."
    elif poll.right is None:
        note = "No more answers. Look up!"
    elif chosen is None:
        note = "The right answer has a tick."
    else:
        note = "You were right!" if chosen == poll.right else "Not this time."
    return PhoneScreen("poll", poll.question, note, poll.number)._replace(
        choices=poll.choices, chosen=chosen, right=poll.right, is_open=poll.is_open
    )
