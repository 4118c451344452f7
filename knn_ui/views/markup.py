"""Small pieces of HTML: images with crisp pixels, class labels, bars and tables."""

import base64
import io
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape

import numpy as np
from PIL import Image, ImageOps

from knn_core.data import photos
from knn_core.data.dataset import Dataset
from knn_ui.views import colours, text

LARGEST_CRISP = 64  # pixels a side; a larger image is enlarged smoothly
LARGEST_SHOWN = 220
PHOTO_PIXELS = 1_000_000  # shared by the photos that are on screen together
SMALLEST_PHOTO = 36
MOST_EXACT = 60  # more images than this are small, where JPEG looks the same at a quarter the size
SMALL_ROW = 28 * 28  # for so few values, PNG is the smaller anyway
MAPPED_PHOTOS = 400  # about as many as the map shows


def data_address(content: bytes, media_type: str) -> str:
    """An address that holds the file itself."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def png_bytes(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return file.getvalue()


def png(pixels: np.ndarray) -> str:
    return data_address(png_bytes(pixels), "image/png")


def picture(values: np.ndarray, alt: str) -> str:
    """From values between 0 and 1. The browser enlarges it, pixel for pixel."""
    pixels = np.rint(255 * values.clip(0, 1).astype(np.float32)).astype(np.uint8)
    if (size := max(pixels.shape)) > LARGEST_SHOWN:
        pixels = np.asarray(Image.fromarray(pixels).reduce(size // LARGEST_SHOWN + 1))
    return _img(png(pixels), size, alt)


def image(data: Dataset, row: np.ndarray, alt: str) -> str:
    """Any row of values, as an image of the dataset."""
    return picture(row.reshape(data.image_shape or ()) / data.pixel_max, alt)


def example(data: Dataset, number: int, alt: str, test: bool = False, among: int = 1) -> str:
    """The image of a training row or a test row, which is shown `among` so many others."""
    name = data.row_title(number, test)
    if data.records and data.records.pictures:
        return photo(data.records.pictures[data.origin(number, test)], name, alt, among)
    return _img(address(data, number, test, among), max(data.image_shape or ()), alt, name)


def photo(copy: bytes, name: str, alt: str, among: int = 1) -> str:
    """A photo's `sharp_copy`, with its file name."""
    label = f'<span class="file">{escape(name.rpartition("/")[2])}</span>' if name else ""
    return _img(_thumbnail(copy, among), photos.SIDE, alt, name) + label


def _thumbnail(copy: bytes, among: int) -> str:
    """The middle square, which is what the features see. The more there are, the smaller."""
    picture = Image.open(io.BytesIO(copy))
    side = min(*picture.size, max(SMALLEST_PHOTO, math.isqrt(PHOTO_PIXELS // among)))
    return _jpeg(ImageOps.fit(picture, (side, side)))


def _jpeg(picture: Image.Image) -> str:
    picture.save(file := io.BytesIO(), "JPEG", quality=80, optimize=True)
    return data_address(file.getvalue(), "image/jpeg")


def address(data: Dataset, number: int, test: bool = False, among: int = MAPPED_PHOTOS) -> str:
    if data.records and data.records.pictures:
        return _thumbnail(data.records.pictures[data.origin(number, test)], among)
    row = (data.X_test if test else data.X_train)[number]
    exact = among <= MOST_EXACT or row.size <= SMALL_ROW
    values, shape = row.astype(np.uint8).tobytes(), data.image_shape or ()
    if not data.title:  # an upload must not outlast its visitor
        return _encoded_row(values, shape, data.pixel_max, exact)
    return _kept_row(values, shape, data.pixel_max, exact)


def _encoded_row(row: bytes, shape: tuple[int, ...], pixel_max: int, exact: bool) -> str:
    values = np.frombuffer(row, np.uint8).reshape(shape)
    pixels = np.rint(values * (255 / pixel_max)).astype(np.uint8)
    return png(pixels) if exact else _jpeg(Image.fromarray(pixels))


_kept_row = lru_cache(maxsize=10_000)(_encoded_row)


def _img(source: str, size: int, alt: str, name: str = "") -> str:
    title = f' title="{escape(name)}"' if name else ""
    look = "crisp" if size <= LARGEST_CRISP else "smooth"
    return f'<img class="{look}" src="{source}" alt="{escape(alt)}"{title}>'


def label(data: Dataset, y: float) -> str:
    """A class's name on its colour, or an amount."""
    if data.is_regression:
        return f"<b>{text.number(y)}</b>"
    name = data.class_names[int(y)]
    kind = f"label c{int(y) % len(colours.PALETTE)}"
    if len(name) > text.LONGEST_NAME:
        shown = text.all_short(data.class_names)[int(y)]
        return f'<span class="{kind}" title="{escape(name)}">{escape(shown)}</span>'
    return f'<span class="{kind}">{escape(name)}</span>'


def card(content: str, caption: str = "", more: str = "", chosen: bool | None = None) -> str:
    """`more` are attributes. With `chosen`, it is a button, for `data-set` or `data-event`."""
    inside = f'{content}<span class="under">{caption}</span>'
    if chosen is None:
        return f'<div class="card" {more}>{inside}</div>'
    return f'<button class="card" aria-pressed="{str(chosen).lower()}" {more}>{inside}</button>'


def gallery(cards: Iterable[str], size: float) -> str:
    """Cards of a fixed size, in em."""
    return f'<div class="gallery" style="--size:{size}em">{"".join(cards)}</div>'


def bar(share: float, colour: str) -> str:
    return f'<span class="bar"><i style="width:{100 * share:.1f}%;background:{colour}"></i></span>'


def table(head: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    """The head is text; the cells are HTML."""
    return table_of(head, map(table_row, rows), kind)


def table_row(cells: Sequence[str], more: str = "") -> str:
    return f"<tr {more}><td>{'</td><td>'.join(cells)}</td></tr>"


def table_of(head: Sequence[str], rows: Iterable[str], kind: str = "") -> str:
    top = "".join(f"<th>{escape(name)}</th>" for name in head)
    inside = f"<thead><tr>{top}</tr></thead><tbody>{''.join(rows)}</tbody>"
    return f'<div class="scroll"><table class="rows {kind}">{inside}</table></div>'


def paragraph(kind: str, content: str, aside: str = "") -> str:
    """`kind` is "readout", "lead" or "remark", from the largest type to the smallest."""
    return f'<p class="{kind}">{content} <small>{aside}</small></p>'


def row(*parts: str, grow: float = 1) -> str:
    """Parts side by side, in the room that is left; on a phone, one below the other."""
    return f'<div class="across" style="--grow:{grow}">{"".join(parts)}</div>'


def column(*parts: str, grow: float = 1, kind: str = "") -> str:
    """Parts one below the other. `grow` is its share of its row's width."""
    return f'<section class="down {kind}" style="--grow:{grow}">{"".join(parts)}</section>'


def heading(content: str, more: str = "") -> str:
    return f'<h2 class="part" {more}>{content}</h2>'
