"""Fixtures for all tests. Real downloads and digits come from two optional folders."""

import os
from pathlib import Path

import pytest

from knn_core import load_dataset
from knn_core.data.catalog import missing_files
from knn_core.features import dinov2, minilm
from knn_core.pretrained import model_files


@pytest.fixture(scope="session")
def dataset():
    """`load_dataset`, but it skips the test if the dataset has not been downloaded."""

    def load(name):
        if missing_files(name):
            pytest.skip(f"{name} is not in KNN_DATA_DIR: run `knn-dashboard fetch {name}`")
        return load_dataset(name)

    return load


@pytest.fixture(scope="session")
def shared():
    """A folder or file of real inputs under KNN_SHARED_DIR. Without it, the test skips."""

    def find(name):
        folder = os.environ.get("KNN_SHARED_DIR")
        if not folder or not (Path(folder) / name).exists():
            pytest.skip(f"KNN_SHARED_DIR does not name a folder that holds {name}")
        return Path(folder) / name

    return find


@pytest.fixture(scope="session", autouse=True)
def _hidden_model(tmp_path_factory):
    """Only tests that ask for the pretrained model find it: it is slow, and writes a cache."""
    paths = {model.name: model.find() for model in (dinov2.MODEL, minilm.MODEL)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KNN_MODEL_DIR", str(tmp_path_factory.mktemp("no-model")))
        yield paths


@pytest.fixture(scope="session")
def model_folder(_hidden_model):
    """The folder that holds DINOv2, for KNN_MODEL_DIR. Without the model, the test skips."""
    return _folder_of("dinov2", _hidden_model)


@pytest.fixture(scope="session")
def minilm_folder(_hidden_model):
    """The same for MiniLM."""
    return _folder_of("minilm", _hidden_model)


def _folder_of(name, paths):
    if not paths[name] or not model_files.can_run():
        pytest.skip(f"The model is not here: run `knn-dashboard fetch {name}`")
    return paths[name]


@pytest.fixture(scope="session")
def real_digits(shared):
    """Pictures of handwritten digits, as `<set>/<label>_<n>.<ending>`."""
    return sorted(shared("digits").glob("*/[0-9]_*"))


def pytest_sessionfinish(session):
    """With KNN_NO_SKIPS set, as in CI, a skipped test fails the run."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("KNN_NO_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
