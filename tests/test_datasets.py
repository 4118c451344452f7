"""Bundled data, subsamples, files that users already have, and downloads from a local server."""

import gzip
import hashlib
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from knn_core import InputError, load_dataset
from knn_core.data import catalog, cifar, download
from knn_core.data.dataset import split_rows
from knn_core.progress import watched_by
from knn_ui import launcher
from tests.mirror import ARCHIVE, PIXELS, archive, batch, mirror, mirrored


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    monkeypatch.setenv("KNN_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def unpacked(folder, content):
    (folder / "cifar-10-batches-py").mkdir(parents=True)
    for name in cifar.BATCHES:
        (folder / "cifar-10-batches-py" / name).write_bytes(content)
    return folder / "cifar-10-batches-py"


def test_optdigits_is_ucis():
    data = load_dataset("optdigits")
    for X, y, start in [
        (data.X_train, data.y_train, "e1b683cc2116"),
        (data.X_test, data.y_test, "6ebb3d2fee24"),
    ]:
        text = "".join(",".join(map(str, row)) + "\n" for row in np.c_[X, y])
        assert hashlib.sha256(text.encode()).hexdigest().startswith(start)


def test_a_dataset_is_held_once_as_read_only_bytes():
    data = load_dataset("mnist-sample")
    assert data is load_dataset("mnist-sample")
    assert (data.X_train.shape, data.X_train.dtype) == ((4500, 784), np.uint8)
    assert np.shares_memory(data.subsample(10, 10).X_train, data.X_train)
    assert not data.X_train.flags.writeable
    assert len(set(data.subsample(30, 30).y_train)) == 10


@pytest.mark.parametrize("seed", range(5))
def test_a_random_draw_is_stratified_and_repeatable(seed):
    data = load_dataset("mnist-sample")
    drawn = data.take(np.argsort(data.y_train), slice(None)).subsample(50, 20, seed)
    assert np.bincount(drawn.y_train).tolist() == [5] * 10
    assert np.array_equal(data.subsample(9, 9, seed).X_test, data.subsample(9, 9, seed).X_test)
    assert not np.array_equal(data.subsample(9, 9, seed).X_test, data.subsample(9, 9, 7).X_test)
    train, test = split_rows(np.array([0] * 20 + [1]), 0.5, seed)
    assert 20 in train and sorted([*train, *test]) == list(range(21))


def test_impossible_sizes_and_names():
    with pytest.raises(InputError, match=r"1 to 3823.* 4000"):
        load_dataset("optdigits").subsample(4000, 1)
    with pytest.raises(InputError, match="cifar10"):
        load_dataset("cifar")


@pytest.mark.parametrize("protocol", [2, 4, 5])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("place", ["", "cifar-10-batches-py-target"])  # the second is Keras's
def test_an_unpacked_folder(folder, protocol, order, place):
    unpacked(folder / place, batch(protocol, PIXELS.copy(order)))
    data = load_dataset("cifar10")
    assert data.X_train.shape == (20, 3072)
    assert data.X_test[1].reshape(data.image_shape)[0, 2].tolist() == PIXELS[1, 2::1024].tolist()


def test_an_archive_is_read_without_writing_anything(folder):
    (folder / "cifar-10-python.tar.gz").write_bytes(archive(**{"../escaped": b"x"}))
    assert load_dataset("cifar10").y_test.tolist() == [0, 1, 2, 9]
    assert [path.name for path in folder.parent.rglob("*")] == ["data", "cifar-10-python.tar.gz"]


def test_a_pickle_runs_no_code(folder):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(folder / "ran"),)

    unpacked(folder, pickle.dumps(Trap()))
    with pytest.raises(InputError, match=r"data_batch_1.*asks to run"):
        load_dataset("cifar10")
    assert not (folder / "ran").exists()


OTHER_PIXELS = [PIXELS.reshape(4, 32, 32, 3), PIXELS.T, PIXELS.view(np.int8), PIXELS / 255]


@pytest.mark.parametrize(
    "content",
    [b"", b"<html>", batch()[:999], pickle.dumps([1]), *(batch(4, p) for p in OTHER_PIXELS)],
    ids=range(8),
)
def test_a_damaged_batch_is_named(folder, content):
    (unpacked(folder, batch()) / "data_batch_3").write_bytes(content)
    with pytest.raises(InputError, match=r"data_batch_3.* damaged"):
        load_dataset("cifar10")


@pytest.mark.parametrize(
    "name, place",
    [
        ("fashion-mnist", "fashion-mnist"),
        ("fashion-mnist", "FashionMNIST/raw"),
        ("mnist", "MNIST/raw"),
    ],
)
def test_idx_files_packed_unpacked_and_damaged(folder, name, place):
    (home := folder / place).mkdir(parents=True)
    images = np.array([2051, 2, 28, 28], ">u4").tobytes() + bytes(1568)
    labels = np.array([2049, 2], ">u4").tobytes() + bytes([9, 1])
    (home / "train-images-idx3-ubyte").write_bytes(images)
    (home / "train-labels-idx1-ubyte").write_bytes(labels)
    (home / "t10k-labels-idx1-ubyte.gz").write_bytes(gzip.compress(labels))
    (home / "t10k-images-idx3-ubyte.gz").write_bytes(gzip.compress(images[:-1]))
    with pytest.raises(InputError, match=r"t10k-images.* damaged"):
        load_dataset(name)
    (home / "t10k-images-idx3-ubyte.gz").write_bytes(gzip.compress(images))
    data = load_dataset(name)
    expected = (["9", "1"], "mnist") if name == "mnist" else (["Ankle boot", "Trouser"], None)
    assert ([data.class_names[y] for y in data.y_test], data.digit_style) == expected


@pytest.fixture
def mirrors(monkeypatch):
    """Point CIFAR-10 at paths on a server of the test's own."""
    with mirror() as address:

        def use(*paths, timeout=0.3):
            source = mirrored(catalog.DATASETS["cifar10"], [f"{address}/{path}" for path in paths])
            monkeypatch.setitem(catalog.DATASETS, "cifar10", source)
            monkeypatch.setattr(download, "TIMEOUT_SECONDS", timeout)
            monkeypatch.setattr(download, "PAUSE_SECONDS", 0)

        yield use


def test_mirrors_are_tried_in_turn(folder, mirrors):
    mirrors("gone", "html", "cut", "stalls", "good")
    shares = []
    with watched_by(lambda doing, done: shares.append(done)):
        catalog.fetch("cifar10")
    assert shares[-1] == 1 and len(load_dataset("cifar10").X_train) == 20


@pytest.mark.parametrize(
    "path, cause", [("gone", "404"), ("html", "checksum"), ("cut", "broke off")]
)
def test_a_failed_download_leaves_nothing(folder, mirrors, path, cause):
    mirrors(path)
    with pytest.raises(InputError, match=cause) as error:
        catalog.fetch("cifar10")
    assert str(folder / "cifar-10-python.tar.gz") in str(error.value)
    assert not list(folder.iterdir())


@pytest.mark.parametrize("path", ["busy-once", "no-libraries"])
def test_a_download_names_itself_retries_and_has_the_usual_mode(folder, mirrors, path):
    mirrors(path, timeout=20)
    catalog.fetch("cifar10")
    (usual := folder / "usual").touch()
    assert (folder / "cifar-10-python.tar.gz").stat().st_mode == usual.stat().st_mode


def test_two_downloads_at_once(folder, mirrors):
    mirrors("good", timeout=20)
    with ThreadPoolExecutor() as pool:
        list(pool.map(catalog.fetch, ["cifar10"] * 4))
    assert [path.read_bytes() for path in folder.iterdir()] == [ARCHIVE]


def test_a_folder_that_cannot_be_written(folder, mirrors):
    mirrors("good")
    folder.rmdir()
    folder.write_text("a file in the folder's place")
    with pytest.raises(InputError, match="KNN_DATA_DIR"):
        catalog.fetch("cifar10")


def test_the_fetch_command(folder, mirrors, monkeypatch, capsys):
    mirrors("good", timeout=20)
    with pytest.raises(InputError, match="knn-dashboard fetch cifar10"):
        load_dataset("cifar10")
    monkeypatch.setattr("sys.argv", ["knn-dashboard", "fetch", "cifar10"])
    launcher.main()
    printed = capsys.readouterr().out
    assert printed.index("1 MB") < printed.index("20 training")


def test_what_a_killed_download_left_goes_and_a_living_one_stays(tmp_path):
    for name in ("dead", "living"):
        (tmp_path / f"{download.SCRATCH}{name}").mkdir()
        (tmp_path / f"{download.SCRATCH}{name}" / "part").write_bytes(b"half")
    for path in (dead := tmp_path / f"{download.SCRATCH}dead", dead / "part"):
        os.utime(path, (0, 0))
    download.remove_leftovers(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [f"{download.SCRATCH}living"]


def test_the_first_rows_of_a_cut_down_copy_are_those_that_it_has(monkeypatch):
    longer = replace(catalog.DATASETS["wine"], first_sizes=(5000, 20))
    monkeypatch.setitem(catalog.DATASETS, "wine", longer)
    data = catalog.first_rows("wine")
    assert (len(data.X_train), len(data.X_test)) == (125, 20)
