"""Pictures of digits: made-up scenes, real handwriting, file formats and bad input."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from knn_core import InputError, KNearestNeighbor, classify_digit, load_dataset
from knn_core.data import pictures
from knn_core.digit.examples import example
from knn_core.digit.prepare import prepare_picture
from knn_core.experiment import Experiment
from tests.handwriting import BLANKS, SCENES, photographed, saved, written

OPTDIGITS, MNIST = load_dataset("optdigits"), load_dataset("mnist-sample")
both = pytest.mark.parametrize("data", [OPTDIGITS, MNIST], ids=lambda data: data.name)


@pytest.mark.parametrize("scene", SCENES)
def test_scenes(scene):
    digits = [0, 2, 3, 4, 7]
    files = [saved(SCENES[scene](digit), compress_level=0) for digit in digits]
    for data in (OPTDIGITS, MNIST):
        assert [classify_digit(file, data).label for file in files] == digits


@both
def test_a_one_with_a_flag_and_a_foot(data):
    page = Image.new("L", (280, 280), 255)
    for stroke in ([(105, 55), (140, 40), (140, 240)], [(100, 240), (180, 240)]):
        ImageDraw.Draw(page).line(stroke, 0, 14)
    assert classify_digit(saved(page), data).label == 1


def test_a_bold_eight_that_fills_its_picture():
    page = Image.new("L", (100, 150), 255)
    for box in ((4, 0, 95, 80), (0, 64, 99, 149)):
        ImageDraw.Draw(page).ellipse(box, outline=0, width=18)
    assert classify_digit(saved(page), MNIST).label == 8


def test_a_lone_digit_in_a_screenshot():
    assert classify_digit(saved(written(7, (1920, 1080), (900, 500, 32), 3)), MNIST).label == 7


@both
def test_the_examples(data):
    assert [classify_digit(example(digit), data).label for digit in range(10)] == list(range(10))


@pytest.mark.parametrize(
    "name, least", [("optdigits", 0.90), ("mnist-sample", 0.95), ("mnist", 0.97)]
)
def test_real_handwriting(dataset, real_digits, name, least):
    data = dataset(name)
    assert np.mean([classify_digit(p, data).label == int(p.name[0]) for p in real_digits]) >= least


@both
@pytest.mark.parametrize("zoom, invert", [(1, False), (10, True)])
def test_a_datasets_own_images_are_left_alone(data, zoom, invert):
    rows = data.X_test[:100]
    expected = KNearestNeighbor().train(data.X_train, data.y_train).predict(rows, 5)
    for row, label in zip(rows, expected, strict=True):
        image = Image.fromarray(np.uint8(row.reshape(data.image_shape) * (255 / data.pixel_max)))
        image = ImageOps.scale(image, zoom, Image.Resampling.NEAREST)
        assert (
            classify_digit(saved(ImageOps.invert(image) if invert else image), data).label == label
        )


@pytest.mark.parametrize("kind", pictures.FORMATS)
def test_formats(kind, tmp_path):
    (tmp_path / "three").write_bytes(saved(written(3), kind))
    assert classify_digit(str(tmp_path / "three"), OPTDIGITS).label == 3


@pytest.mark.parametrize("mode", ["1", "P", "LA", "CMYK", "I;16", "F"])
def test_colour_modes(mode):
    grey = written(3, ink=(90, 90, 90) if mode != "1" else "black").convert("L")
    deep = Image.fromarray(np.asarray(grey, np.uint16) * 257)
    assert (
        classify_digit(saved(deep if mode == "I;16" else grey.convert(mode), "TIFF"), MNIST).label
        == 3
    )


@both
@pytest.mark.parametrize("orientation, turn", [(3, 180), (6, 90), (8, 270)])
def test_exif_rotation(data, orientation, turn):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert classify_digit(saved(written(6).rotate(turn), "JPEG", exif=exif), data).label == 6


@both
@pytest.mark.parametrize("blank", BLANKS)
def test_a_blank_page(data, blank):
    with pytest.raises(InputError, match="No ink found"):
        classify_digit(saved(BLANKS[blank](), compress_level=0), data)


@pytest.mark.parametrize("digits", [(4, 2), (1, 1), (1, 0), (2, 0, 2, 7)])
def test_several_digits(digits):
    page = Image.new("RGBA", (800, 300), "white")
    for place, digit in enumerate(digits):
        page = written(digit, None, (60 + 160 * place, 50, 190), 9, paper=page)
    for picture in (page, photographed(page, shadow=0)):
        with pytest.raises(InputError, match="several digits"):
            classify_digit(saved(picture), OPTDIGITS)


def claiming_size(width, height):
    file = saved(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + file[24:29]
    return file[:12] + header + struct.pack(">I", zlib.crc32(header)) + file[33:]


@pytest.mark.parametrize(
    "content, message",
    [
        (b"", "empty"),
        (b"%PDF-1.7 and so on", "not an image"),
        (saved(written(3))[:600], "cut short"),
        (saved(written(3), "JPEG")[:2000], "cut short"),
        (saved(written(3), "HEIF")[:-500], "cut short"),
        (claiming_size(9000, 9000), "80 megapixels"),
        (claiming_size(60_000, 60_000), "80 megapixels"),
        ("no such file.png", "Cannot open"),
        (None, "path or its bytes"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_files(content, message):
    with pytest.raises(InputError, match=message):
        classify_digit(content, OPTDIGITS)


def test_too_many_bytes():
    with pytest.raises(InputError, match="limit of 200 MB"):
        classify_digit(bytes(201_000_000), OPTDIGITS)


def test_the_result_is_plain_knn_on_the_prepared_row():
    result = classify_digit(example(5), OPTDIGITS, k=7)
    distances = np.linalg.norm(OPTDIGITS.X_train - result.row.astype(float), axis=1)
    assert result.indices.tolist() == np.argsort(distances, kind="stable")[:7].tolist()
    assert (
        result.votes.tolist()
        == np.bincount(OPTDIGITS.y_train[result.indices], minlength=10).tolist()
    )
    bitmap = result.steps["32×32 bitmap"]
    assert result.row[8 * 3 + 2] == bitmap[12:16, 8:12].sum() and result.row.sum() == bitmap.sum()


def test_an_unprepared_picture_is_far_from_the_digits():
    reach = np.quantile(Experiment(OPTDIGITS).neighbours(1).distances[:1000], 0.99)
    with_it, without = (classify_digit(example(7), OPTDIGITS, prepare=p) for p in (True, False))
    assert with_it.distances[0] < reach < without.distances[0]


def test_a_photo_finds_itself_in_cifar(dataset):
    data = dataset("cifar10").subsample(500, 1)
    photo = Image.fromarray(data.X_train[42].reshape(32, 32, 3)).resize((320, 320))
    assert classify_digit(saved(photo, "JPEG"), data).indices[0] == 42


@pytest.mark.parametrize("seed", range(40))
def test_any_scribble_gives_a_row_or_a_message(seed):
    random = np.random.default_rng(seed)
    cells = random.random(random.integers(1, 9, 2)) < random.random()
    image = Image.fromarray(cells).resize(random.choice([1, 2, 9, 28, 200, 900], 2).tolist())
    try:
        assert prepare_picture(saved(image), MNIST).row.shape == (784,)
    except InputError as error:
        assert "No ink" in str(error) or "several" in str(error)
