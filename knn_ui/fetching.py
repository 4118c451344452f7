"""`knn-dashboard fetch`: get datasets, the pretrained model and its features ahead of time."""

from collections.abc import Iterator
from contextlib import contextmanager

from knn_core import kinds
from knn_core.data import catalog, download
from knn_core.errors import InputError
from knn_core.features.extractors import MODELS
from knn_core.pretrained import feature_store
from knn_core.pretrained.model_files import ModelFiles
from knn_core.progress import watched_by

NAMES = [*catalog.DATASETS, *MODELS]


def fetch_all(names: list[str], rows_to_compute: str | None) -> None:
    """With `rows_to_compute`, each dataset also gets the features of the models that suit it."""
    datasets = [name for name in names if name not in MODELS]
    if rows_to_compute and not datasets:
        raise InputError("Name a dataset, as in: knn-dashboard fetch cifar10 dinov2 --compute")
    for name in names:
        if name in MODELS:
            fetch_model(MODELS[name].model)
        else:
            fetch(name)
    if rows_to_compute:
        for name in datasets:
            compute(name, all_rows=rows_to_compute == "all")


def fetch(name: str) -> None:
    if missing := catalog.missing_files(name):
        print(
            f"Downloading {name} ({download.megabytes(missing)}) to {catalog.data_dir()}",
            flush=True,
        )
        with _bar():
            catalog.fetch(name)
    data = catalog.load_dataset(name)
    print(f"{name} is ready: {len(data.X_train):,} training and {len(data.X_test):,} test rows.")


def fetch_model(model: ModelFiles) -> None:
    if not model.is_ready():
        print(f"Downloading {model.name} ({model.megabytes})", flush=True)
        with _bar():
            model.fetch()
    print(f"{model.name} is ready in {model.require()}")


def compute(name: str, all_rows: bool) -> None:
    data = catalog.load_dataset(name) if all_rows else catalog.first_rows(name)
    suited = [MODELS[features](data) for features in kinds.of(data).features if features in MODELS]
    if not suited:
        print(f"No pretrained model applies to {name}.")
    for embedding in suited:
        model, sizes = embedding.model, f"{len(data.X_train):,}/{len(data.X_test):,}"
        fetch_model(model)
        if missing := embedding.count_missing():
            print(f"Computing the features of {missing:,} {embedding.noun} of {name}", flush=True)
            with _bar():
                embedding.compute_ahead()
        if not embedding.is_on_disk():
            raise InputError(
                f"Cannot save features in `{feature_store.paths(model)[0].parent}`. "
                "Set KNN_DATA_DIR to a folder with free space that you may write to."
            )
        print(f"{name} has {model.name} features for {sizes} rows.")


@contextmanager
def _bar() -> Iterator[None]:
    from tqdm import tqdm

    with tqdm(total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:

        def show(doing: str, done: float) -> None:
            bar.update(int(100 * done) - bar.n)

        with watched_by(show):
            yield
        show("Done", 1)
