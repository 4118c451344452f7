"""A user's images, from a ZIP or a folder."""

import io
import zipfile
from pathlib import PurePosixPath

import numpy as np
import pytest
from PIL import Image

from knn_core import Experiment, InputError, load_dataset, read_images
from knn_core.data.own import limits
from knn_core.data.own.folder_roles import places
from knn_core.data.own.image_folders import read_pictures
from knn_core.digit.examples import example
from knn_core.progress import watched_by

COLOURS = {"rød": (200, 0, 0), "蓝": (0, 0, 200)}


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def swatches(prefix="", size=lambda i: (20, 10), count=4):
    return {
        f"{prefix}{name}/{i}.png": saved(Image.new("RGB", size(i), colour))
        for name, colour in COLOURS.items()
        for i in range(count)
    }


def names(data, test=False):
    return {data.row_title(i, test) for i in range(len(data.X_test if test else data.X_train))}


def test_a_zip_a_wrapped_zip_and_a_folder_give_one_dataset(tmp_path):
    clean = read_images(zipped(swatches()))
    assert (clean.class_names, clean.image_shape) == (["rød", "蓝"], (10, 20, 3))
    junk = {"__MACOSX/all/rød/._0.png": b"x", "all/.DS_Store": b"x", "all/rød/Thumbs.db": b"x"}
    (tmp_path / "all.zip").write_bytes(zipped(swatches("all/") | junk))
    zipfile.ZipFile(tmp_path / "all.zip").extractall(tmp_path / "unpacked")
    for source in ("all.zip", "unpacked", "unpacked/all"):
        data = read_images(tmp_path / source)
        assert np.array_equal(clean.X_train, data.X_train) and not data.notes
        assert np.array_equal(clean.y_train, data.y_train)


@pytest.mark.parametrize(
    "layout",
    [
        "training_set/a=train:a training_set/b=train:b test_set/a=test:a",
        "x/seg_train/seg_train/a=train:a x/seg_train/seg_train/b=train:b "
        "x/seg_test/seg_test/b=test:b x/seg_pred/seg_pred=predict:",
        "Train/a=train:a Train/b=train:b dev/A=test:a dev/b=test:b",
        "train/a=train:a train/b=train:b valid/a=unused:a test/a=test:a test/c=test:c",
        "train/a=train:a train/b=train:b val/a=test:a test=predict:",
        "train/a=train:a train/b=train:b test/images=predict:",
        "train/a=train:a train/b=train:b test/a=test:a test/unknown=predict:",
        "train/a=train:a train/unknown=train:unknown test/unknown=test:unknown",
        "train/a/x=train:a train/b/y=train:b test/a/z=test:a extra/a=unused:a extra/b=unused:b",
        "a/train=train:a a/test=test:a b/train=train:b b/test=test:b",
        "a=train:a b=train:b test/a=test:a",
        "a=train:a b=train:b test_images=predict: .=predict:",
        "val/a=train:a val/b=train:b test/b=test:b",
        "test/a=train:a test/b=train:b",
        "train_test/train/a=train:a train_test/train/b=train:b train_test/test/a=test:a .=predict:",
        # Classes whose names sound like roles.
        "v/car=train:car v/train=train:train",
        "car=train:car train=train:train test/train=test:train",
        "train/car=train:car train/train=train:train test/car=test:car test/train=test:train",
        "Dev=train:Dev Val=train:Val Ann=train:Ann",
        "flask=train:flask test-tube=train:test-tube train=train:train",
        "positive_test=train:positive_test negative_test=train:negative_test",
    ],
)
def test_the_role_and_class_of_each_folder(layout):
    expected = dict(entry.split("=") for entry in layout.split())
    found = places([PurePosixPath(folder, "1.jpg") for folder in expected])
    assert {str(f): f"{p.role.name.lower()}:{p.label}" for f, p in found.items()} == expected


@pytest.mark.parametrize(
    "folders, encoding",
    [(["Äpfel", "éléphant"], "cp850"), (["苹果", "香蕉"], "gbk"), (["Äpfel", "猫"], "utf-8")],
    ids=["Western Windows", "Chinese Windows", "macOS"],
)
def test_a_zip_that_does_not_state_its_encoding_keeps_its_names(folders, encoding):
    spelt = {letter * len(f.encode(encoding)): f for letter, f in zip("XY", folders, strict=True)}
    picture = saved(Image.new("RGB", (9, 9)))
    content = zipped({f"{name}/{i}.png": picture for name in spelt for i in range(4)})
    for name, folder in spelt.items():
        content = content.replace(f"{name}/".encode(), f"{folder}/".encode(encoding))
    assert sorted(read_images(content).class_names) == sorted(folders)


def test_the_notes_name_each_folders_role():
    loose = {"new/0.png": saved(Image.new("RGB", (90, 90), COLOURS["蓝"]))}
    files = swatches("train/") | swatches("valid/", count=1) | swatches("test/", count=2) | loose
    data = read_images(zipped(files | {"train/rød/bad.jpg": b"x", "read me.txt": b"x"}))
    assert (names(data), names(data, True)) == (
        set(swatches("train/")),
        set(swatches("test/", count=2)),
    )
    assert data.notes == [
        "“train”: 8 images for training.",
        "“test”: 4 images for testing.",
        "“new”: 1 image without a class, to be predicted.",
        "“valid”: 2 images not used.",
        "Left out “read me.txt”, “train/rød/bad.jpg”: no image, or a damaged one.",
    ]
    assert list(data.unlabelled.records.names) == ["new/0.png"]
    assert np.array_equal(data.unlabelled.X[0], np.tile(COLOURS["蓝"], 200))


def test_a_test_file_never_turns_test_images_into_training_images():
    both = zipped(swatches("train/") | swatches("test/", count=2))
    data = read_images(both, test=zipped(swatches(count=3, size=lambda i: (99, 70))))
    assert (names(data), names(data, True)) == (set(swatches("train/")), set(swatches(count=3)))
    assert Experiment(data).score(1) == 1 and "replaces" in data.notes[-1]
    twice = read_images(both, test=both)
    assert (len(twice.X_train), names(twice, True)) == (8, set(swatches("test/", count=2)))
    unlabelled = read_images(both, test=zipped({"1.png": saved(Image.new("RGB", (5, 5)))}))
    assert (len(unlabelled.X_train), len(unlabelled.X_test)) == (8, 4)
    assert unlabelled.unlabelled.X.shape == (1, 600)


@pytest.mark.parametrize("kind, white", [(np.uint16, 65535), (np.uint16, 4095), (np.float32, 1)])
def test_deep_images_share_one_scale(kind, white):
    def image(share):
        return saved(
            Image.fromarray((np.tile([share / 2, share], (8, 4)) * white).astype(kind)), "TIFF"
        )

    shades = {"dark": 0.1, "bright": 1.0}
    files = {f"{name}/{i}.tif": image(share) for name, share in shades.items() for i in range(4)}
    data = read_images(zipped(files))
    assert np.allclose(data.X_train.max(axis=1), np.where(data.y_train, 25.5, 255), atol=1)
    assert abs(int(read_pictures(image(0.2), data).X.max()) - 51) <= 1


def test_photos_keep_a_sharp_upright_copy_under_their_names():
    stripes = Image.fromarray(np.tile(np.repeat([0, 255], 12).astype(np.uint8), (900, 50)))
    turned = Image.Exif()
    turned[0x0112] = 6
    files = swatches(size=lambda i: (9 + 200 * i, 50))
    data = read_images(zipped(files | {"rød/phone.JPG": saved(stripes, "JPEG", exif=turned)}))
    assert data.image_shape == (32, 32, 3) and len(data.records.pictures) == 9
    copy = Image.open(io.BytesIO(data.records.pictures[data.records.names.index("rød/phone.JPG")]))
    assert copy.size == (224, 299) and np.asarray(copy)[:, 100].std() > 60


def test_pictures_to_predict_become_the_rows_that_they_would_be_in_the_set(tmp_path):
    random = np.random.default_rng(0)
    for side in (12, 100):
        noise = random.integers(0, 256, (8, side, side, 3), np.uint8)
        files = {f"{i % 2}/{i}.png": saved(Image.fromarray(noise[i])) for i in range(8)}
        data, path = read_images(zipped(files)), tmp_path / "one.png"
        path.write_bytes(content := files[data.row_title(0)])
        queries = read_pictures([path, ("one.png", content), zipped({"z/a.png": content})], data)
        assert list(queries.records.names) == ["one.png", "one.png (2)", "z/a.png"]
        assert (data.X_train[0] == queries.X).all()
    assert queries.records.pictures[0] == data.records.pictures[data.origin(0)]
    with pytest.raises(InputError, match=r"Cannot read “b\.jpg”.*not an image"):
        read_pictures([path, ("b.jpg", b"text")], data)
    with pytest.raises(InputError, match="is a table"):
        read_pictures(path, load_dataset("wine"))


def test_a_photo_of_a_digit_is_prepared_for_a_set_of_digits():
    answers = Experiment(load_dataset("optdigits")).predict([example(3), example(7)])
    assert list(answers["prediction"]) == [3, 7]


def test_reading_can_be_stopped():
    def stop(doing, done):
        if done > 0.2:
            raise TimeoutError

    with pytest.raises(TimeoutError), watched_by(stop):
        read_images(zipped(swatches(count=100)))


@pytest.mark.parametrize(
    "source, message",
    [
        (zipped({"1.png": saved(Image.new("L", (9, 9)))}), "one folder per class"),
        (zipped({"a/1.png": b"x", "b/1.png": b"x"}), "not an image"),
        (zipped({"a/1.png": bytes(2_000_000)}), "unpacked"),
        (zipped(swatches())[:-30], "cut short"),
        (zipped(swatches(count=6)), "12 images; the limit is 10"),
        ("no such folder", "Check the path"),
        (__file__, "not a ZIP"),
        (7, "path or its bytes"),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_refusals(monkeypatch, source, message):
    monkeypatch.setattr(limits, "UNPACKED_MEGABYTES", 1)
    monkeypatch.setattr(limits, "IMAGES", 10)
    with pytest.raises(InputError, match=message):
        read_images(source)
