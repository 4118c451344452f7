"""Pixels as `<img>` elements that hold their own file, so that a saved view needs no server."""

import base64
import io
import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageOps

from knn_core.data import photos
from knn_core.data.dataset import Dataset
from knn_core.data.records import Observation
from knn_ui.views.template import Html

LARGEST_CRISP = 64  # pixels a side; a larger image is enlarged smoothly
LARGEST_SHOWN = 220
PHOTO_PIXELS = 1_000_000  # shared by the photos that are on screen together
SMALLEST_PHOTO = 36
MOST_EXACT = 60  # more images than this are small, where JPEG looks the same at a quarter the size
SMALL_ROW = 28 * 28  # for so few values, PNG is the smaller anyway


def data_address(content: bytes, media_type: str) -> str:
    """An address that holds the file itself."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def png_bytes(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return file.getvalue()


def png(pixels: np.ndarray) -> str:
    return data_address(png_bytes(pixels), "image/png")


def picture(values: np.ndarray, alt: str) -> Html:
    """From values between 0 and 1. The browser enlarges it, pixel for pixel."""
    pixels = np.rint(255 * values.clip(0, 1).astype(np.float32)).astype(np.uint8)
    if (size := max(pixels.shape)) > LARGEST_SHOWN:
        pixels = np.asarray(Image.fromarray(pixels).reduce(size // LARGEST_SHOWN + 1))
    return _img(png(pixels), size, alt)


def image(data: Dataset, values: np.ndarray, alt: str) -> Html:
    """Any row of values, such as a mean, as an image of the dataset."""
    return picture(values.reshape(data.image_shape or ()) / data.pixel_max, alt)


def example(data: Dataset, row: Observation, alt: str, among: int = 1) -> Html:
    """A row's own image, which is shown `among` so many others."""
    size = photos.SIDE if row.picture else max(data.image_shape or ())
    return _img(address(data, row, among), size, alt, row.title)


def address(data: Dataset, row: Observation, among: int) -> str:
    """The more images there are, the smaller each file is."""
    if row.picture:  # its middle square, which is what the features see
        photo = Image.open(io.BytesIO(row.picture))
        side = min(*photo.size, max(SMALLEST_PHOTO, math.isqrt(PHOTO_PIXELS // among)))
        return _jpeg(ImageOps.fit(photo, (side, side)))
    exact = among <= MOST_EXACT or row.values.size <= SMALL_ROW
    values, shape = row.values.astype(np.uint8).tobytes(), data.image_shape or ()
    if data.is_private or row.label is None:  # an upload must not outlast its visitor
        return _encoded_row(values, shape, data.pixel_max, exact)
    return _kept_row(values, shape, data.pixel_max, exact)


def _jpeg(picture: Image.Image) -> str:
    picture.save(file := io.BytesIO(), "JPEG", quality=80, optimize=True)
    return data_address(file.getvalue(), "image/jpeg")


def _encoded_row(row: bytes, shape: tuple[int, ...], pixel_max: int, exact: bool) -> str:
    values = np.frombuffer(row, np.uint8).reshape(shape)
    pixels = np.rint(values * (255 / pixel_max)).astype(np.uint8)
    return png(pixels) if exact else _jpeg(Image.fromarray(pixels))


_kept_row = lru_cache(maxsize=10_000)(_encoded_row)


def _img(source: str, size: int, alt: str, name: str = "") -> Html:
    title = t' title="{name}"' if name else ""
    look = "crisp" if size <= LARGEST_CRISP else "smooth"
    return t'<img class="{look}" src="{source}" alt="{alt}"{title}>'
