"""Open a picture file as people see it: upright, opaque and in RGB."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from knn_core import budget
from knn_core.data.files import Source, read_bytes
from knn_core.errors import InputError

register_heif_opener()

FORMATS = ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "HEIF", "AVIF"]
ENDINGS = "png jpg jpeg jpe jfif webp bmp gif tif tiff heic heif avif".split()  # noqa: SIM905
MOST_MEGABYTES = 200
MOST_MEGAPIXELS = 80
BYTES_PER_PIXEL = 18  # at the peak of decoding a WebP, the most wasteful format
# What tells a sheet with a transparent surround from bare strokes.
MOSTLY_OPAQUE = 0.9  # of the picture; no strokes cover as much
SOLID_BOX = 0.7  # of its own box is filled by a sheet
WRITTEN_ON = 60  # of 255: a sheet's colours differ by more, and one pen's do not
LIGHT_INK = 150  # of 255; brighter strokes get black paper
TOO_MANY_PIXELS = (
    f"The picture has more than the limit of {MOST_MEGAPIXELS} megapixels. Crop or shrink it."
)
TURNS = {  # what stands a picture upright, by its EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
QUARTER_TURNS = [TURNS[orientation] for orientation in (5, 6, 7, 8)]


class Box(NamedTuple):
    """A part of an upright picture, in pixels from its top left corner, as Pillow has it."""

    left: float
    top: float
    right: float
    bottom: float

    def moved(self, old: Box, new: Box) -> Box:
        """Where it is once the picture is shifted and stretched so that `old` becomes `new`."""
        corners, (start, stop), (new_start, new_stop) = np.reshape([self, old, new], (3, 2, 2))
        shares = (corners - start) / (stop - start)
        return Box(*(new_start + shares * (new_stop - new_start)).ravel().tolist())


def open_picture(source: Source, longest: int, white: float | None = None) -> Image.Image:
    """The picture, shrunk if need be so that no side exceeds `longest`.

    In a picture of more than 8 bits, `white` becomes 255; by default its own largest value does.
    """
    with _opened(source) as image:
        width, height = image.size
        image.draft(None, _fitted(image, longest))  # a JPEG can be decoded at a smaller size
        with budget.reserve(BYTES_PER_PIXEL * image.width * image.height):
            image.load()
            size, turn = _fitted(image, longest), _turn(image)
            small = _eight_bit(image, white).resize(size, Image.Resampling.BILINEAR, reducing_gap=1)
            image.close()
            picture = _opaque(small if turn is None else small.transpose(turn))
    picture.info["whole size"] = (height, width) if turn in QUARTER_TURNS else (width, height)
    return picture


def whole_box(picture: Image.Image) -> Box:
    """All of the file that the picture was opened from, upright and before any shrinking."""
    return Box(0, 0, *picture.info["whole size"])


@contextmanager
def _opened(source: Source) -> Iterator[Image.Image]:
    """The picture, not yet decoded. Whatever goes wrong with it becomes an `InputError`."""
    content = read_bytes(source, MOST_MEGABYTES)
    try:
        image = Image.open(io.BytesIO(content), formats=FORMATS)
        if image.width * image.height > MOST_MEGAPIXELS * 1e6:
            raise Image.DecompressionBombError
        yield image
    except InputError:  # from the budget
        raise
    except UnidentifiedImageError:
        raise InputError(
            "This file is not an image that can be read. "
            "Save it as PNG, JPEG, WebP, BMP, GIF, TIFF, HEIC or AVIF, or take a screenshot of it."
        ) from None
    except Image.DecompressionBombError:
        raise InputError(TOO_MANY_PIXELS) from None
    except OSError, ValueError, SyntaxError, EOFError, RuntimeError:
        raise InputError("The image file is cut short or damaged. Save or send it again.") from None


def as_row(image: Image.Image, shape: tuple[int, ...], pixel_max: int = 255) -> np.ndarray:
    """The middle of the picture as a dataset's row."""
    image = image.convert("RGB" if len(shape) == 3 else "L")
    pixels = np.asarray(ImageOps.fit(image, (shape[1], shape[0]), Image.Resampling.BOX))
    return np.rint(pixels.ravel() * (pixel_max / 255)).astype(np.uint8)


def _fitted(image: Image.Image, longest: int) -> tuple[int, int]:
    shrink = max(1, max(image.size) / longest)
    return round(image.width / shrink) or 1, round(image.height / shrink) or 1


def _turn(image: Image.Image) -> Image.Transpose | None:
    """Pillow's `exif_transpose` also rewrites the other tags, and fails if any is malformed."""
    with suppress(Exception):  # damaged metadata raises many kinds, and the pixels are still good
        return TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return None


def _eight_bit(image: Image.Image, white: float | None) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these at 255
        values = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        values *= 255 / (white or max(values.max(), 1e-9))
        return Image.fromarray(np.rint(values.clip(0, 255)).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _opaque(image: Image.Image) -> Image.Image:
    """Put paper behind the transparent parts: the picture's own, or else one that shows the ink."""
    if image.mode != "RGBA" or image.getchannel("A").getextrema()[0] == 255:
        return image.convert("RGB")
    pixels = np.asarray(image)
    solid = pixels[..., 3] >= max(1, pixels[..., 3].max() // 2)
    paper = np.full(3, 255)
    if solid.any():
        colours = pixels[solid][:, :3]
        usual = np.median(colours[:: len(colours) // 5000 + 1], axis=0)
        box = solid.any(axis=0).sum() * solid.any(axis=1).sum()
        is_note = len(colours) > SOLID_BOX * box and np.ptp(colours, 0).max() > WRITTEN_ON
        if is_note or solid.mean() > MOSTLY_OPAQUE:
            paper = usual
        elif usual.mean() > LIGHT_INK:
            paper = np.full(3, 0)
    sheet = Image.new("RGB", image.size, tuple(int(value) for value in paper))
    sheet.paste(image, mask=image)
    return sheet
