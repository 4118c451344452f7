"""`knn_core.sklearn` against scikit-learn's own: `python -m benchmarks.estimators`."""

from collections.abc import Callable
from functools import partial
from types import ModuleType

import numpy as np
from sklearn import neighbors
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knn_core.sklearn
from benchmarks.timing import header, in_turns, ms, row
from benchmarks.workloads import lecture_data, noise
from knn_core.search.warm_up import warm_up


def classify(name: str, library: ModuleType) -> object:
    data = lecture_data(name)
    return library.KNeighborsClassifier().fit(data.X_train, data.y_train).predict(data.X_test)


def regress(train: np.ndarray, queries: np.ndarray, library: ModuleType) -> object:
    return library.KNeighborsRegressor().fit(train, train[:, 0]).predict(queries)


def grid_search(library: ModuleType) -> object:
    data = lecture_data("optdigits")
    pipeline = make_pipeline(StandardScaler(), library.KNeighborsClassifier())
    grid = {"kneighborsclassifier__n_neighbors": [1, 5, 25]}
    return GridSearchCV(pipeline, grid).fit(data.X_train, data.y_train)


def main() -> None:
    warm_up()
    jobs: dict[str, Callable[[ModuleType], object]] = {
        "Classify wine": partial(classify, "wine"),
        "Classify optdigits": partial(classify, "optdigits"),
        "Classify CIFAR-10 5,000/500": partial(classify, "cifar10"),
        "Regress on noise, 20,000x10": partial(regress, *noise(20_000, 10)),
        "Regress on noise, 100,000x3": partial(regress, *noise(100_000, 3)),
        "Grid search over a pipeline, optdigits": grid_search,
    }
    header("Job", "Ours", "scikit-learn", "Ratio")
    for name, job in jobs.items():
        ours, theirs = in_turns([partial(job, knn_core.sklearn), partial(job, neighbors)], 1.5)
        row(name, ms(ours), ms(theirs), f"{theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
