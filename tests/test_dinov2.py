"""The pretrained features: the network, the download, and what is kept where."""

import hashlib
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
import platformdirs
import pytest

from knn_core import Experiment, InputError, load_dataset, read_images
from knn_core.data import catalog
from knn_core.data.own.image_folders import read_pictures
from knn_core.features.dinov2 import MODEL, WEIGHTS, Dinov2
from knn_core.pretrained import feature_store as store
from knn_core.pretrained.network import Network, as_int8
from knn_core.progress import watched_by
from knn_ui import launcher
from tests.hub import hub

# Every 32nd feature of the picture in the first test, by transformers 5.27.
REFERENCE = [-0.0291, 0.0415, 0.0120, 0.0622, -0.0249, -0.0283]
REFERENCE += [-0.0058, 0.0328, -0.0314, -0.1740, 0.0261, 0.0069]


@pytest.fixture
def folders(monkeypatch, tmp_path):
    """An empty data folder and an empty cache folder under one root, and an empty memory."""
    monkeypatch.setenv("KNN_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("KNN_MODEL_DIR")
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    store._memory.clear()
    return tmp_path


@pytest.fixture
def seen(model_folder, folders, monkeypatch):
    """The real model, and the list of the images that it is run on."""
    monkeypatch.setenv("KNN_MODEL_DIR", str(model_folder))
    images, run = [], Network.__call__
    monkeypatch.setattr(Network, "__call__", lambda *given: images.append(1) or run(*given))
    return images


@pytest.fixture(scope="module")
def cifar(dataset):
    return dataset("cifar10")


def digits(n_train=8, n_test=2):
    return load_dataset("optdigits").subsample(n_train, n_test)


def features(data):
    run = Experiment(data, "dinov2")
    return np.vstack([run.fitted().X_train, run.test_features()])


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_the_network_agrees_with_transformers(model_folder):
    y, x = np.mgrid[:140, :140]
    disc = (x - 50) ** 2 + (y - 80) ** 2 < 900
    picture, path = (
        np.dstack([x, y * x // 80, 255 * disc]).astype(np.uint8),
        model_folder / WEIGHTS.path,
    )
    exact = Network(path, 140, rounded=False)(picture)
    assert np.allclose(exact[::32], REFERENCE, atol=2e-4)
    assert exact @ Network(path, 140)(picture) > 0.98


def test_no_pair_of_products_overflows_16_bits():
    matrix = np.random.default_rng(0).standard_t(3, (64, 500)).astype(np.float32)
    matrix[:, 0], matrix[:, 1] = 1, 0
    whole, scales = as_int8(matrix)
    for one_sign in (whole.astype(int).clip(min=0), whole.astype(int).clip(max=0)):
        assert 255 * np.abs(one_sign[0::2] + one_sign[1::2]).max() < 2**15
    assert (np.abs(whole * scales - matrix) <= 0.5001 * scales).all()


def test_it_beats_pixels_on_a_little_of_cifar10(cifar, seen):
    data = cifar.subsample(150, 50)
    assert Experiment(data, "dinov2").score(3) > 0.7 and Experiment(data).score(3) < 0.35


def test_photos_reach_the_model_sharp_and_never_the_disk(shared, seen, folders):
    data = read_images(path := shared("photos") / "ants_bees.zip")
    run = Experiment(data, "dinov2")
    assert run.score(5) >= 0.92
    with zipfile.ZipFile(path) as archive:
        query = read_pictures(archive.read(data.row_title(4)), data)
    table = run.search(query.X, 1, pictures=query.records.pictures)
    assert (table.indices[0, 0], table.distances[0, 0]) == (4, 0)
    assert len(seen) <= 398 and not files_in(folders)


def test_an_image_has_the_same_features_in_any_batch_and_from_disk(seen):
    data = digits()
    together = features(data)
    alone = Dinov2(replace(data, is_private=True))
    assert np.array_equal(together[:8], [alone(row[None])[0] for row in data.X_train])
    assert np.array_equal(together, features(data)) and len(seen) == 10 + 8
    assert np.allclose(np.linalg.norm(together, axis=1), 1, atol=1e-3)


def test_no_image_is_computed_twice_and_no_query_is_saved(seen):
    with ThreadPoolExecutor(3) as visitors:
        list(visitors.map(features, [digits(8, 2), digits(4, 1), digits(6, 2)]))
    run = Experiment(digits(12, 2), "dinov2")
    run.score(3), run.cross_validate([1], folds=3)
    run.search(np.full((1, 64), 7, np.uint8), 1)
    assert len(seen) == 14 + 1
    with closing(sqlite3.connect(store.paths(MODEL)[0])) as database:
        assert database.execute("SELECT COUNT(*) FROM features").fetchone() == (14,)


@pytest.mark.parametrize("is_private", [False, True])
def test_stopped_work_resumes(seen, is_private):
    def stop(doing, done):
        if done > 0.1:
            raise TimeoutError

    data = replace(digits(60, 1), is_private=is_private)
    with pytest.raises(TimeoutError), watched_by(stop):
        Dinov2(data).compute_ahead()
    assert 0 < Dinov2(data).count_missing() < 61
    shares = []
    with watched_by(lambda doing, done: shares.append(done)):
        Dinov2(data).compute_ahead()
    assert Dinov2(data).count_missing() == 0 and shares == sorted(shares)


@pytest.mark.parametrize("damage", ["header", "cut", "a value", "the table's name"])
def test_a_damaged_cache_is_rebuilt(seen, damage):
    right, path = features(digits(4, 1)), store.paths(MODEL)[0]
    content, value = path.read_bytes(), right[0].astype(np.float16).tobytes()
    damaged = {
        "header": b"?" * 50 + content[50:],
        "cut": content[: len(content) // 2],
        "a value": content.replace(value, value[::-1]),
        "the table's name": content.replace(b"features", b"\xffeatures"[:8], 1),
    }
    path.write_bytes(damaged[damage])
    assert np.array_equal(features(digits(4, 1)), right) and len(seen) > 5
    assert Dinov2(digits(4, 1)).is_on_disk() and not store.paths(MODEL)[1].exists()


def test_a_data_folder_that_cannot_be_written_to_gives_way(seen, folders):
    (folders / "data").touch()  # even root can put nothing inside a file
    features(digits(2, 1))
    assert Dinov2(digits(2, 1)).is_on_disk() and store.paths(MODEL)[1].exists()


def test_the_cache_outlives_writers_that_are_killed(folders):
    writer = (
        "import os, itertools; from knn_core.pretrained import feature_store as store\n"
        "from knn_core.features.dinov2 import MODEL\n"
        "store.model_files.cache_folders = lambda: [store.model_files.data_dir()]\n"
        "for n in itertools.count():\n"
        "    assert store.save(MODEL, {(key := os.urandom(16)): key * 48})\n"
        "    print(key.hex(), flush=True)"
    )
    start = partial(subprocess.Popen, [sys.executable, "-c", writer], stdout=subprocess.PIPE)
    with start() as first, start() as second:
        lines = [process.stdout.readline() for _ in range(50) for process in (first, second)]
        first.kill(), second.kill()
    keys = [bytes.fromhex(line.decode()) for line in lines]
    assert store.load(MODEL, keys) == {key: key * 48 for key in keys}


def test_fetch_computes_ahead(seen, monkeypatch, capsys):
    small = replace(catalog.DATASETS["optdigits"], first_sizes=(5, 2))
    monkeypatch.setitem(catalog.DATASETS, "optdigits", small)
    monkeypatch.setattr(sys, "argv", ["", "fetch", "optdigits", "wine", "dinov2", "--compute"])
    launcher.main()
    assert "features for 5/2 rows" in capsys.readouterr().out
    assert Dinov2(digits(5, 2)).is_on_disk() and len(seen) == 7


CONTENT = b"weights" * 1000
SMALL = replace(
    MODEL, files=(WEIGHTS._replace(size=len(CONTENT), sha256=hashlib.sha256(CONTENT).hexdigest()),)
)


def test_features_are_stored_under_the_name_that_version_2_gave_them(folders):
    assert store.paths(MODEL)[0] == folders / "data/features/dinov2-ae1e99fcefd5-1.sqlite"


@pytest.fixture
def served(folders, monkeypatch):
    """Points the hub's client at a loopback server."""
    import huggingface_hub

    calls = {name: getattr(huggingface_hub, name) for name in ("hf_hub_url", "hf_hub_download")}

    @contextmanager
    def serve(*what):
        with hub(*what) as server:
            for name, call in calls.items():
                monkeypatch.setattr(huggingface_hub, name, partial(call, endpoint=server.url))
            yield server

    return serve


def test_the_model_is_downloaded_only_on_request_and_only_once(served, folders):
    with served(CONTENT) as server:
        with pytest.raises(InputError, match="knn-dashboard fetch dinov2"):
            Experiment(digits(), "dinov2").score(1)
        assert not server.asked
        shares = []
        with watched_by(lambda doing, done: shares.append(done)):
            SMALL.fetch(), SMALL.fetch()
        assert [verb for verb, _ in server.asked].count("GET") == 1 and shares[-1] == 1
        assert files_in(folders) == ["data/dinov2-small/model.safetensors"]

        (SMALL.find() / WEIGHTS.path).write_bytes(CONTENT[::-1])
        with pytest.raises(InputError, match="damaged"):
            SMALL.verified()
        SMALL.fetch()
        assert (SMALL.verified() / WEIGHTS.path).read_bytes() == CONTENT


@pytest.mark.parametrize(
    "answer, message", [((CONTENT[::-1],), "wrong checksum"), ((b"", 403), "refused")]
)
def test_a_failed_download_leaves_nothing(served, folders, answer, message):
    with served(*answer), pytest.raises(InputError, match=f"{message}.*KNN_MODEL_DIR"):
        SMALL.fetch()
    assert not files_in(folders)


def test_without_a_connection_it_says_so(served):
    with served(CONTENT):
        pass
    with pytest.raises(InputError, match="could not be reached"):
        SMALL.fetch()


def test_a_download_can_be_stopped(served, folders):
    def stop(doing, done):
        raise ZeroDivisionError

    with served(CONTENT), pytest.raises(ZeroDivisionError), watched_by(stop):
        SMALL.fetch()
    assert not files_in(folders)
