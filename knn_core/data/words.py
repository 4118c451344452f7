"""What a word is, in any script."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import regex

# Chinese, Japanese, Thai and their like leave no spaces, and Korean joins its particles to a word.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Line_Break=Complex_Context}]"
# scikit-learn's words have two letters or more. Unlike `re`, `regex` counts accents as letters.
WORD = regex.compile(rf"[\w--{UNSPACED}]{{2,}}", regex.VERSION1)
SIGNS = regex.compile(rf"{UNSPACED}{{2}}", regex.VERSION1), regex.compile(UNSPACED, regex.VERSION1)
PIECE = regex.compile(r"\S+")
SAMPLE_TEXTS = 500  # enough to tell how many words there are to a letter


def words_in(text: str) -> list[str]:
    """Its words in lower case. Where no spaces part them, each sign and each pair of signs is one.

    A text such as ":)" has no word. It would be a row of zeros, which by L2 lies nearer to most
    rows than they lie to each other. So its words are whatever stands between its spaces.

    >>> words_in("It's raining"), words_in("下雨了"), words_in(":)")
    (['it', 'raining'], ['下雨', '雨了', '下', '雨', '了'], [':)'])
    """
    text = unicodedata.normalize("NFC", text).lower()
    words = WORD.findall(text)
    if not text.isascii():
        for pattern in SIGNS:
            words += pattern.findall(text, overlapped=True)
    return words or text.split()


def are_as_in_scikit_learn(text: str) -> bool:
    """Whether its vectorizers find the same words by themselves."""
    if text.isascii():
        return bool(WORD.search(text))
    return words_in(text) == re.findall(r"\w\w+", text.lower())


def _places_of_words(text: str) -> Iterator[regex.Match[str]]:
    """Where those words stand in a text whose accents are composed."""
    found = [*WORD.finditer(text)]
    for pattern in SIGNS:
        found += pattern.finditer(text, overlapped=True)
    return iter(found) if found else PIECE.finditer(text)


def marked(text: str, words: Collection[str]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is among these words.

    >>> marked("Rain, rain go", ["rain"])
    [('Rain', True), (', ', False), ('rain', True), (' go', False)]
    """
    text = unicodedata.normalize("NFC", text)
    is_marked = [False] * len(text)
    for place in _places_of_words(text):
        if place[0].lower() in words:
            is_marked[place.start() : place.end()] = [True] * len(place[0])
    pieces = groupby(zip(text, is_marked, strict=True), key=itemgetter(1))
    return [("".join(letter for letter, _ in piece), mark) for mark, piece in pieces]


def length_in_words(text: str) -> float:
    """Roughly, as a reader would count: an address is one word, and so are two Chinese signs."""
    return max(len(text.split()), len(SIGNS[1].findall(text)) / 2)


def estimated_words(texts: Sequence[str]) -> tuple[float, float]:
    """From a sample: how many words the texts have, and at most how many different ones."""
    sample = [text[:10_000] for text in texts[:: len(texts) // SAMPLE_TEXTS + 1]]
    words = [word for text in sample for word in words_in(text)]
    scale = sum(map(len, texts)) / max(1, sum(map(len, sample)))
    return scale * len(words), scale * len(set(words))
