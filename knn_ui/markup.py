"""Small pieces of HTML: images with crisp pixels, class labels, bars and tables."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
from PIL import Image

from knn_core.data.dataset import Dataset
from knn_ui import colours, text

MOST_COLUMNS = 14


def png_bytes(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return file.getvalue()


def png(pixels: np.ndarray) -> str:
    """An address that holds the image."""
    return f"data:image/png;base64,{base64.b64encode(png_bytes(pixels)).decode()}"


def picture(values: np.ndarray, alt: str) -> str:
    """From values between 0 and 1. The browser enlarges it, pixel for pixel."""
    pixels = np.rint(255 * values.clip(0, 1).astype(np.float32)).astype(np.uint8)
    if (size := max(pixels.shape)) > 128:
        pixels = np.asarray(Image.fromarray(pixels).reduce(size // 220 + 1))
    look = "crisp" if size <= 64 else "smooth"
    return f'<img class="{look}" src="{png(pixels)}" alt="{escape(alt)}">'


def image(data: Dataset, row: np.ndarray, alt: str) -> str:
    return picture(row.reshape(data.image_shape or ()) / data.pixel_max, alt)


def label(data: Dataset, y: float) -> str:
    """A class's name on its colour, or an amount."""
    if data.is_regression:
        return f"<b>{text.number(y)}</b>"
    colour, name = colours.of_class(int(y)), escape(data.class_names[int(y)])
    style = f"background:{colour};color:{colours.text_on(colour)}"
    return f'<span class="label" style="{style}" title="{name}">{name}</span>'


def card(content: str, caption: str = "", pick: int | None = None, chosen: bool = False) -> str:
    """With `pick`, it is a button for `clicks.clickable`."""
    inside = f"{content}<span class='under'>{caption}</span>"
    if pick is None:
        return f'<div class="card">{inside}</div>'
    state = f'data-pick="{pick}" aria-pressed="{str(chosen).lower()}"'
    return f'<button class="card" {state}>{inside}</button>'


def gallery(cards: Iterable[str], size: int) -> str:
    return f'<div class="gallery" style="--size:{size}px">{"".join(cards)}</div>'


def bar(share: float, colour: str) -> str:
    return f'<span class="bar"><i style="width:{100 * share:.1f}%;background:{colour}"></i></span>'


def table(head: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    """The head is text; the cells are HTML."""
    top = "".join(f"<th>{escape(name)}</th>" for name in head)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    inside = f"<thead><tr>{top}</tr></thead><tbody>{body}</tbody>"
    return f'<div class="scroll"><table class="rows {kind}">{inside}</table></div>'


def paragraph(kind: str, content: str, aside: str = "") -> str:
    """`kind` is "readout", "lead" or "remark", from the largest type to the smallest."""
    return f'<p class="{kind}">{content} <small>{aside}</small></p>'


def column_names(data: Dataset) -> list[str]:
    return data.feature_names[:MOST_COLUMNS] + ["…"] * (len(data.feature_names) > MOST_COLUMNS)


def values(row: np.ndarray) -> list[str]:
    return [text.number(value) for value in row[:MOST_COLUMNS]] + ["…"] * (len(row) > MOST_COLUMNS)


def training_rows(data: Dataset, rows: np.ndarray) -> str:
    pairs = list(zip(data.X_train[rows], data.y_train[rows], strict=True))
    if data.image_shape:
        return gallery(
            (card(image(data, x, "A training image"), label(data, y)) for x, y in pairs), 56
        )
    return table(
        [data.target_name, *column_names(data)], ([label(data, y), *values(x)] for x, y in pairs)
    )
