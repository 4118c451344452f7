"""The copy of a user's photo that is kept beside its row of pixels, to show and for the model."""

import io

from PIL import Image

from knn_core.data.dataset import Dataset

SIDE = 224  # of the shorter side: what DINOv2 was trained on, and enough for a thumbnail
LONGEST = 2 * SIDE  # opening a photo at this size leaves SIDE to all but panoramas
SMALL = 64  # images up to this side lose nothing as rows, and would lose much as JPEG
QUALITY = 90


def sharp_copy(picture: Image.Image) -> bytes:
    """The whole picture, as an image file of about 25 kB."""
    shrink = max(1, min(picture.size) / SIDE, max(picture.size) / LONGEST)
    size = round(picture.width / shrink) or 1, round(picture.height / shrink) or 1
    picture, file = picture.convert("RGB").resize(size, Image.Resampling.BICUBIC), io.BytesIO()
    picture.info = {}  # a comment or a colour profile can outweigh the picture
    if max(size) <= SMALL:
        picture.save(file, "PNG", compress_level=1)
    else:
        picture.save(file, "JPEG", quality=QUALITY)
    return file.getvalue()


def copies_of(data: Dataset, test: bool = False) -> list[bytes]:
    """The sharp copies of the training or the test rows; none if the rows are all there is."""
    if not (data.records and data.records.pictures):
        return []
    return [data.records.pictures[i] for i in (data.origin_test if test else data.origin_train)]
