"""What a room draws: the ten digits, or classes that the lecturer names."""

import re
from typing import NamedTuple

from knn_core.data.catalog import DIGITS
from knn_core.errors import InputError
from knn_core.room.drawings import DIGIT_FORMAT, SKETCH_FORMAT, Format

MOST_CLASSES = 10  # each has a colour, and a column on the wall
LONGEST_NAME = 20
NOT_IN_FOLDER_NAMES = r'[\\/:*?"<>|]|^[._]|\.$'  # in the ZIP, a class is a folder


class Topic(NamedTuple):
    classes: tuple[str, ...] = tuple(DIGITS)

    @property
    def is_digits(self) -> bool:
        return set(self.classes) <= set(DIGITS)

    @property
    def format(self) -> Format:
        return DIGIT_FORMAT if self.is_digits else SKETCH_FORMAT


def read_topic(typed: str) -> Topic:
    """From names with commas between them, or with spaces if there is no comma.

    They are sorted, as the folders of a ZIP are, so that each class keeps its label there.

    >>> read_topic("star, cat, ice cream").classes
    ('cat', 'ice cream', 'star')
    """
    parts = re.split(r"[,;，、]", typed)  # noqa: RUF001
    parts = parts if len(parts) > 1 else typed.split()
    names = sorted(" ".join(part.split()) for part in parts if part.strip())
    if not names:
        return Topic()
    if not 2 <= len(names) <= MOST_CLASSES:
        raise InputError(
            f"Name from 2 to {MOST_CLASSES} classes, not {len(names)}, with commas between them."
        )
    if len({name.casefold() for name in names}) < len(names):
        raise InputError("Two classes have the same name. Name each one once.")
    for name in names:
        if len(name) > LONGEST_NAME:
            raise InputError(f"“{name}” is too long. A name may have {LONGEST_NAME} characters.")
        if re.search(NOT_IN_FOLDER_NAMES, name) or not name.isprintable():
            raise InputError(f"“{name}” cannot be a folder’s name. Leave out its punctuation.")
    return Topic(tuple(names))
