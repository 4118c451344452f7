"""`knn-dashboard fetch`: get datasets, the pretrained model and its features ahead of time."""

from collections.abc import Iterator
from contextlib import contextmanager

from knn_core.data import catalog, download
from knn_core.errors import InputError
from knn_core.features import dinov2, kinds
from knn_core.pretrained import store, weights
from knn_core.progress import watched_by


def fetch_all(names: list[str], rows_to_compute: str | None) -> None:
    datasets = [name for name in names if name != "dinov2"]
    if rows_to_compute and not datasets:
        raise InputError("Name a dataset, as in: knn-dashboard fetch cifar10 dinov2 --compute")
    for name in datasets:
        fetch(name)
    if "dinov2" in names or rows_to_compute:
        fetch_model()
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


def fetch_model() -> None:
    if not weights.is_ready():
        print(f"Downloading dinov2 ({weights.SIZE / 1e6:.0f} MB)", flush=True)
        with _bar():
            weights.fetch()
    print(f"dinov2 is ready in {weights.require().parent}")


def compute(name: str, all_rows: bool) -> None:
    data, first_sizes = catalog.load_dataset(name), catalog.SOURCES[name].first_sizes
    if "dinov2" not in kinds.offered(data):
        print(f"{name} has no images, so it has no dinov2 features.")
        return
    if first_sizes and not all_rows:
        n_train, n_test = first_sizes
        data = data.take(slice(n_train), slice(n_test))
    if missing := dinov2.count_missing(data):
        print(f"Computing the features of {missing:,} images of {name}", flush=True)
        with _bar():
            dinov2.compute_ahead(data)
    if not dinov2.is_on_disk(data):
        raise InputError(
            f"Cannot save features in `{store.paths()[0].parent}`. "
            "Set KNN_DATA_DIR to a folder with free space that you may write to."
        )
    print(f"{name} has dinov2 features for {len(data.X_train):,}/{len(data.X_test):,} rows.")


@contextmanager
def _bar() -> Iterator[None]:
    from tqdm import tqdm

    with tqdm(total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:

        def show(doing: str, done: float) -> None:
            bar.update(int(100 * done) - bar.n)

        with watched_by(show):
            yield
        show("Done", 1)
