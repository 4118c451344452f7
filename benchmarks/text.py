"""Text's features and the sparse search, on CLINC150: `python -m benchmarks.text`."""

import os
import tempfile
from functools import partial

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from benchmarks.timing import header, in_turns, ms, peak_memory, row, seconds
from knn_core import Dataset, Experiment, load_dataset, read_table
from knn_core.features import minilm
from knn_core.search.index import Index
from knn_core.search.warm_up import warm_up

MANY_TEXTS = 100_000


def features(data: Dataset) -> None:
    header("Features", "k=5", "With 50 rows a topic", "First time", "After that", "A sentence")
    for name in ("counts", "tfidf", "minilm"):
        first, again = (
            seconds(Experiment(data, name).score),
            seconds((run := Experiment(data, name)).score),
        )
        few = Experiment(data.subsample(500, len(data.X_test)), name)
        one = min(seconds(partial(run.predict, [f"rain on day {day}?"])) for day in range(20))
        row(name, f"{run.score():.1%}", f"{few.score():.1%}", ms(first), ms(again), ms(one))


def search(data: Dataset) -> None:
    run = Experiment(data)
    train, test = run.fitted().X_train, run.test_features()

    def ours(metric: str, k: int) -> object:
        return Index(train, metric).nearest(test, k)

    def theirs(metric: str, k: int) -> object:
        return NearestNeighbors(metric=metric, n_jobs=-1).fit(train).kneighbors(test, k)

    header("TF-IDF search", "Ours", "scikit-learn", "Ratio")
    for metric, k in [("l2", 5), ("cosine", 5), ("cosine", 100)]:
        times = in_turns([partial(ours, metric, k), partial(theirs, metric, k)], 1)
        row(f"{metric}, k={k}", *map(ms, times), f"{times[1] / times[0]:.1f}x")


def many(data: Dataset) -> None:
    """Each text is two of the requests, under the first one's topic."""
    first, second = np.random.default_rng(0).integers(len(data.X_train), size=(2, MANY_TEXTS))
    texts = data.X_train[first] + " " + data.X_train[second]
    table = pd.DataFrame({"text": texts, "label": data.y_train[first]}).to_csv(index=False).encode()
    header("Texts", "Read, TF-IDF and k=100", "The whole process")
    with peak_memory(os.getpid()) as peak:
        time = seconds(lambda: Experiment(read_table(table)).score(k=100))
    row(f"{MANY_TEXTS:,}", ms(time), peak())


def main() -> None:
    warm_up()
    data = load_dataset("clinc150")
    many(data)
    search(data)
    os.environ["KNN_MODEL_DIR"] = str(minilm.MODEL.require())
    with tempfile.TemporaryDirectory() as folder:  # where no features are stored yet
        os.environ["KNN_DATA_DIR"] = os.environ["XDG_CACHE_HOME"] = folder
        features(data)


if __name__ == "__main__":
    main()
