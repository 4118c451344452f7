"""Pictures of digits: made-up scenes, real handwriting, file formats and bad input."""

import io
import struct
import zipfile
import zlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

from knn_core import (
    Experiment,
    InputError,
    budget,
    classify_digit,
    classify_digits,
    kinds,
    load_dataset,
    read_images,
)
from knn_core.classify import Added, classify_picture, queries_in
from knn_core.data import pictures
from knn_core.digit import windows
from knn_core.digit.examples import PATHS, example, parsed, smooth
from knn_core.features import strokes
from scripts import build_handwriting
from tests import handwriting
from tests.desks import SETTINGS, awkward, on_the_pad, photo
from tests.handwriting import BLANKS, SCENES, letters, photographed, saved, scribble, written

OPTDIGITS, MNIST = load_dataset("optdigits"), load_dataset("handwriting")
both = pytest.mark.parametrize("data", [OPTDIGITS, MNIST], ids=lambda data: data.name)
STROKES = [[smooth(stroke) for stroke in digit] for digit in PATHS]


def read(picture, data=MNIST):
    """The label, or "blank" or "several"."""
    try:
        return classify_digit(picture, data).label
    except InputError as error:
        return {"No ink found": "blank", "This looks like several digits": "several"}[
            str(error).partition(".")[0]
        ]


@pytest.fixture(scope="module")
def pen_digits(shared):
    return handwriting.read_pen_digits(shared("pen/strokes.jsonl.gz"))


@pytest.mark.parametrize("scene", SCENES)
def test_scenes(scene):
    digits = [0, 2]  # a loop, and a bar that could pass for a rule
    assert [read(saved(SCENES[scene](digit), compress_level=0)) for digit in digits] == digits


def test_sheets_on_desks():
    assert sum(read(photo(STROKES[seed % 10], seed)) == seed % 10 for seed in range(20)) >= 19
    assert sum(read(photo([], seed)) == "blank" for seed in range(20)) >= 18


@pytest.mark.parametrize("folder", ["pictures", "marks"])
def test_pictures_that_were_once_misread(shared, folder):
    for path in sorted(shared(f"faults/{folder}").iterdir()):
        assert str(read(path)) == path.name.partition("_")[0].replace("28", "several"), path.name


@pytest.mark.parametrize("setting", SETTINGS)
def test_awkward_settings(setting):
    assert sum(read(awkward(STROKES[y], setting, seed=y)) == y for y in range(10)) >= 9


def test_a_small_digit_with_a_broken_stroke():
    page = written(3, (28, 28), (8, 4, 20), 2)
    ImageDraw.Draw(page).line([(0, 18), (27, 18)], "white")
    assert read(saved(page)) == 3


@pytest.mark.parametrize("a, b", [(2, 8), (4, 0), (3, 5), (7, 6), (9, 2)])
def test_touching_digits_are_parted(a, b):
    results = classify_digits(awkward(STROKES[a], "touching", a, STROKES[b]), MNIST)
    assert len(results) == 2 and results[0].label == a


def sheet_of_digits():
    """Three lines of ten on a large page, and where each digit was put."""
    page, places = Image.new("RGBA", (2000, 900), "white"), []
    for number in range(30):
        places.append((60 + 190 * (number % 10), 80 + 270 * (number // 10), 170))
        page = written(7 * number % 10, None, places[-1], 9, paper=page)
    return page, places


def test_each_digit_has_its_reading_its_box_and_its_ink():
    page, places = sheet_of_digits()
    results = classify_digits(saved(page, "JPEG"), MNIST)
    assert [result.label for result in results] == [7 * number % 10 for number in range(30)]
    for result, (left, top, height) in zip(results, places, strict=True):
        cell = left - 30, top - 30, left + 160, top + height + 30
        around = np.add(ImageOps.invert(page.crop(cell).convert("L")).getbbox(), 2 * cell[:2])
        assert np.abs(around - result.box).max() < 8
        real = page.convert("L").resize(result.ink.shape[::-1], box=result.box)
        assert np.mean((np.asarray(real) < 128) == (result.ink > 0.5)) > 0.9


@pytest.mark.parametrize("orientation, turn", [(1, 0), (6, 90)])
def test_a_box_chooses_one_digit_of_the_upright_picture(orientation, turn):
    (page, places), exif = sheet_of_digits(), Image.Exif()
    exif[0x0112] = orientation
    file = saved(page.rotate(turn, expand=True), "JPEG", exif=exif)
    for number in (0, 13, 29):
        left, top, height = places[number]
        box = left - 70, top - 20, left + 130, top + height + 20  # it cuts into a neighbour
        result = classify_digit(file, MNIST, box=box)
        assert result.label == 7 * number % 10 and abs(result.box.top - top) < 15


def test_all_strokes_in_a_box_are_one_digit():
    file = on_the_pad(parsed("18,0 2,60 35,58", "76,0 68,100"), 200, 10)
    assert read(file) == "several" and classify_digit(file, MNIST, box=(0, 0, 280, 280)).label == 4


@pytest.mark.parametrize(
    "box", [(1, 2, 3), "left", (50, 50, 10, 10), (400, 0, 500, 99), (0, 0, np.nan, 9), 7]
)
def test_bad_boxes(box):
    with pytest.raises(InputError, match="left, top, right, bottom"):
        classify_digit(example(7), MNIST, box=box)


def test_a_large_picture_asks_for_its_memory_before_it_is_decoded():
    def refuse(nbytes):
        raise InputError(f"No room for {nbytes}")

    with budget.keeper.set(refuse), pytest.raises(InputError, match="No room for 864000000"):
        pictures.open_picture(claiming_size(8000, 6000), 640)


def test_a_photo_is_the_same_query_here_and_in_a_batch(dataset):
    data, file = dataset("cifar10").subsample(50, 1), photo(STROKES[2], seed=0)
    [query], batch = queries_in(file, Experiment(data)), kinds.of(data).read_queries(file)
    assert [query.photo] == batch.records.pictures and np.array_equal([query.row], batch.X)


@pytest.mark.parametrize(
    "paths, expected",
    [
        (["0,0 0,100", "60,40 35,45 32,95 60,102 80,90 80,45 58,40"], "several"),  # 10
        (["40,0 14,8 2,50 10,98 44,100 62,50 58,6 34,2", "32,50 32,51"], 0),  # with a dot
        (["15,12 12,24 8,45 8,45 42,34 66,60 52,100 16,102 2,88", "28,2 70,-4"], 5),
        (["18,0 2,60 2,60 40,58", "56,8 48,100"], 4),  # whose strokes do not meet
        (["15,15 50,0 50,0 50,100", "10,100 90,100"], 1),  # with a flag and a foot
    ],
)
def test_digits_in_several_strokes(paths, expected):
    assert read(on_the_pad([smooth(stroke) for stroke in parsed(*paths)], 220, 10)) == expected


def test_a_tap_on_the_pad_is_no_digit_but_a_short_stroke_is():
    line = [np.array([[0.0, 0], [0, 1]])]
    assert [read(on_the_pad(line, length, 14)) for length in (0.1, 18)] == ["blank", 1]


def test_a_bold_eight_that_fills_its_picture():
    page = Image.new("L", (100, 150), 255)
    for box in ((4, 0, 95, 80), (0, 64, 99, 149)):
        ImageDraw.Draw(page).ellipse(box, outline=0, width=18)
    assert classify_digit(saved(page), MNIST).label == 8


def test_a_bold_one_that_touches_the_rim():
    picture = Image.new("L", (28, 28), 255)
    ImageDraw.Draw(picture).rounded_rectangle((9, 2, 17, 27), 4, 0)
    assert read(saved(picture)) == 1


def test_a_lone_digit_in_a_screenshot():
    assert classify_digit(saved(written(7, (1920, 1080), (900, 500, 32), 3)), MNIST).label == 7


@both
def test_the_examples(data):
    assert [classify_digit(example(digit), data).label for digit in range(10)] == list(range(10))


@pytest.mark.parametrize("data, least", [(OPTDIGITS, 0.93), (MNIST, 0.98)], ids=["8x8", "28x28"])
def test_real_pictures(real_digits, data, least):
    assert np.mean([read(path, data) == int(path.name[0]) for path in real_digits]) >= least


def test_pen_writers_whom_no_training_row_came_from(pen_digits):
    unseen = [d for d in pen_digits if d.writer in handwriting.TEST_WRITERS][::4]
    files = [on_the_pad(digit.strokes, 60 + 60 * (i % 3), 10) for i, digit in enumerate(unseen)]
    for data, least in (handwriting.without_test_writers(pen_digits[::6]), 0.98), (OPTDIGITS, 0.93):
        assert (
            np.mean([read(f, data) == d.label for f, d in zip(files, unseen, strict=True)]) >= least
        )


@pytest.mark.parametrize(
    "label, paths",
    [
        (4, ["35,0 0,60 70,60", "50,20 48,100"]),
        (5, ["12,0 8,42 45,38 62,70 40,100 2,92", "12,0 70,0"]),
        (7, ["0,0 60,0 25,100", "15,55 70,55"]),
    ],
)
def test_the_pen_is_lifted_between_the_strokes_of_a_training_digit(label, paths):
    """Drawn in one go, each would enclose a loop."""
    row = handwriting.eight_points(parsed(*paths), label)
    paper = build_handwriting.as_pixels(row, 7).reshape(28, 28) < 128
    assert ndimage.label(paper)[1] == 1


@both
@pytest.mark.parametrize("zoom, invert", [(1, False), (10, True)])
def test_a_datasets_own_images_are_left_alone(data, zoom, invert):
    same = []
    for row in data.X_test[:40]:
        pixels = np.rint(row.reshape(data.image_shape) * (255 / data.pixel_max)).astype(np.uint8)
        image = ImageOps.scale(Image.fromarray(pixels), zoom, Image.Resampling.NEAREST)
        result = classify_digit(saved(ImageOps.invert(image) if invert else image), data)
        same.append(np.array_equal(result.row, row))
    assert all(same)


@pytest.mark.parametrize("features", ["strokes", "raw", "deskewed"])
@pytest.mark.parametrize("side, paper", [(28, "white"), (48, (230, 220, 170))])
def test_a_query_takes_on_the_look_of_a_users_own_digits(features, side, paper):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, (row, y) in enumerate(zip(MNIST.X_train[:400], MNIST.y_train, strict=False)):
            image = Image.new("RGB", (side, side), paper)
            image.paste("black", mask=Image.fromarray(row.reshape(28, 28)).resize((side, side)))
            archive.writestr(f"{y}/{number}.png", saved(image, compress_level=0))
    data, drawn = read_images(file.getvalue()), [on_the_pad(digit, 180) for digit in STROKES]
    results = [classify_digit(one, data, 1, features=features) for one in drawn]
    assert results[0].row[0] == data.X_train[0, 0] > 200
    assert sum(r.label == y for y, r in enumerate(results)) >= (10 if features == "strokes" else 8)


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


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_damaged_exif_data_does_not_matter(kind):
    assert read(saved(written(6), kind, exif=b"Exif\0\0not a TIFF header at all")) == 6
    # The orientation is sound, but the resolution is text, which Pillow cannot write back.
    entries = struct.pack("<HHIHH", 0x0112, 3, 1, 3, 0) + struct.pack(
        "<HHI4s", 0x011A, 2, 4, b"abc"
    )
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)
    assert read(saved(written(6).rotate(180), kind, exif=exif)) == 6


@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_turned_as_pillow_turns_them(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    file = saved(written(2, (40, 60)).convert("RGB"), exif=exif)
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(file)))
    assert np.array_equal(pictures.open_picture(file, 100), expected)


@pytest.mark.parametrize("blank", BLANKS)
def test_a_blank_page(blank):
    with pytest.raises(InputError, match="No ink found"):
        classify_digit(saved(BLANKS[blank](), compress_level=0), MNIST)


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
    result = classify_digit(example(5), OPTDIGITS, k=7, features="raw")
    distances = np.linalg.norm(OPTDIGITS.X_train - result.row.astype(float), axis=1)
    assert result.indices.tolist() == np.argsort(distances, kind="stable")[:7].tolist()
    assert (
        result.votes.tolist()
        == np.bincount(OPTDIGITS.y_train[result.indices], minlength=10).tolist()
    )
    bitmap = result.steps["32×32 bitmap"]
    assert result.row[8 * 3 + 2] == bitmap[12:16, 8:12].sum() and result.row.sum() == bitmap.sum()


@both
def test_shuffling_the_labels_leaves_the_searched_row_unchanged(data):
    shuffled = replace(data, y_train=np.random.default_rng(0).permutation(data.y_train))
    for digit in (1, 4, 9):
        ours, theirs = (classify_digit(example(digit), one) for one in (data, shuffled))
        assert np.array_equal(ours.row, theirs.row) and np.array_equal(ours.indices, theirs.indices)
        assert not np.array_equal(ours.votes, theirs.votes)


def test_the_features_are_computed_once(monkeypatch):
    data, fits, fit = MNIST.subsample(300, 10), [], strokes.has_light_paper
    monkeypatch.setattr(strokes, "has_light_paper", lambda data: fits.append(1) or fit(data))
    assert [classify_digit(example(digit), data).label for digit in (0, 3)] == [0, 3]
    assert len(fits) == 1


@pytest.mark.parametrize("features", ["strokes", "raw"])
@pytest.mark.parametrize("metric", ["l2", "l1", "cosine"])
def test_added_rows_are_found_as_if_they_ended_the_dataset(features, metric):
    data, picture = MNIST.subsample(300, 10), on_the_pad(STROKES[3], 150)
    run = Experiment(data, features, metric)
    before = classify_picture(picture, run)
    twin = data.X_train[before.indices[0]]  # ties with the dataset's own row, which comes first
    added = [Added(twin, 8), Added(before.row, 9), Added(data.X_test[0], 1)]
    X, y = zip(*added, strict=True)
    whole = replace(data, X_train=np.vstack([data.X_train, X]), y_train=np.r_[data.y_train, y])
    ours = classify_picture(picture, run, 7, added=added)
    expected = classify_digit(picture, whole, 7, features=features, metric=metric)
    assert ours.indices[:3].tolist() == [301, before.indices[0], 300]
    for field in ("indices", "distances", "votes", "labels"):
        assert np.array_equal(getattr(ours, field), getattr(expected, field))


def test_letters_and_scribbles_are_far_from_the_digits():
    def is_far(strokes):
        file = on_the_pad(strokes, 170, 10)
        return read(file) == "several" or classify_digit(file, MNIST).far

    assert not any(map(is_far, STROKES))
    assert np.mean([is_far(letter) for letter in letters().values()]) > 0.75
    assert np.mean([is_far(scribble(seed)) for seed in range(30)]) > 0.75
    assert classify_digit(example(7), MNIST, prepare=False).far


def test_what_cannot_classify_a_picture():
    with pytest.raises(InputError, match="has no images"):
        classify_digit(example(7), load_dataset("wine"))
    with pytest.raises(InputError, match="k must be"):
        classify_digit(example(7), OPTDIGITS, k=0)


@pytest.mark.parametrize("size", [1, 3, 13, (5, 1), (1, 41)])
def test_the_window_filters_are_scipys(size):
    image = np.random.default_rng(0).random((17, 30))
    for ours, theirs in ((windows.largest, "maximum"), (windows.smallest, "minimum")):
        expected = getattr(ndimage, f"{theirs}_filter")(image, size, mode="nearest")
        assert np.array_equal(ours(image, size), expected)
    expected = ndimage.grey_closing(np.pad(image, 50, "edge"), size)[50:-50, 50:-50]
    assert np.array_equal(windows.closed(image, size), expected)


def test_a_photo_finds_itself_in_cifar(dataset):
    data = dataset("cifar10").subsample(500, 1)
    photo = Image.fromarray(data.X_train[42].reshape(32, 32, 3)).resize((320, 320))
    assert classify_digit(saved(photo, "JPEG"), data).indices[0] == 42


@pytest.mark.parametrize("seed", range(40))
def test_any_scribble_gives_a_row_or_a_message(seed):
    random = np.random.default_rng(seed)
    cells = random.random(random.integers(1, 9, 2)) < random.random()
    image = Image.fromarray(cells).resize(random.choice([1, 2, 9, 28, 200, 900], 2).tolist())
    assert read(saved(image)) in [*range(10), "blank", "several"]
