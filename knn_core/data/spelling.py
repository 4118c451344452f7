"""Bytes to text, and the one spelling of a name."""

import re
import unicodedata
from collections.abc import Iterable

import chardet

# Unicode, and what Windows writes in Western Europe, China and Russia. A longer list misreads more.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "cp1251"]


def encoding_of(content: bytes, among: list[str] = ENCODINGS) -> str | None:
    """None if the bytes are not text."""
    return chardet.detect(content, max_bytes=len(content) + 1, include_encodings=among)["encoding"]


def tidy(text: object) -> str:
    """With accents composed and single spaces, and a whole number without its `.0`."""
    if isinstance(text, float) and text.is_integer():
        return str(int(text))
    return " ".join(unicodedata.normalize("NFC", str(text)).replace("\0", "").split())


def folded(text: str) -> str:
    """For comparing names that people type in different ways."""
    return unicodedata.normalize("NFKC", text).casefold().strip(" .")


def words(name: str) -> list[str]:
    """["sale", "price"] from "SalePrice" or "sale_price ($)"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"[(\[].*", "", name))
    return re.findall(r"[^\W_]+", spaced.lower()) or [name]


def listed(items: list[str] | list[int], most: int = 6, between: str = ", ") -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return between.join(map(str, items[:most])) + more


def quoted(names: Iterable[object], most: int = 6) -> str:
    return listed([f"“{name}”" for name in names], most)
