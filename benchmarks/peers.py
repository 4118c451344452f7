"""The other exact searches. Each takes ready-made float32 rows and returns sorted neighbours."""

from collections.abc import Callable

import faiss
import numpy as np
from sklearn.neighbors import NearestNeighbors

Query = Callable[[np.ndarray, int], object]


def scikit_learn(train: np.ndarray, metric: str) -> Query:
    name = {"l2": "euclidean", "l1": "manhattan"}.get(metric, metric)  # "l2" misses its fast path
    return NearestNeighbors(algorithm="brute", metric=name).fit(train).kneighbors


def faiss_flat(train: np.ndarray, metric: str) -> Query:
    kind = {"l2": faiss.METRIC_L2, "l1": faiss.METRIC_L1, "cosine": faiss.METRIC_INNER_PRODUCT}
    index = faiss.IndexFlat(train.shape[1], kind[metric])
    index.add(_unit(train, metric))
    return lambda queries, k: index.search(_unit(queries, metric), k)


def blocked_numpy(train: np.ndarray, metric: str) -> Query:
    train = _unit(train, metric)
    halves, step = np.vecdot(train, train) / 2, 256

    def query(queries: np.ndarray, k: int) -> object:
        found = []
        for start in range(0, len(queries), step):
            scores = queries[start : start + step] @ train.T
            np.subtract(halves, scores, out=scores)
            best = np.argpartition(scores, k - 1, axis=1)[:, :k]
            order = np.argsort(np.take_along_axis(scores, best, axis=1), axis=1)
            found.append(np.take_along_axis(best, order, axis=1))
        return np.vstack(found)

    return query


def _unit(rows: np.ndarray, metric: str) -> np.ndarray:
    return rows / np.sqrt(np.vecdot(rows, rows))[:, None] if metric == "cosine" else rows


PEERS = {"scikit-learn": scikit_learn, "FAISS": faiss_flat, "NumPy": blocked_numpy}
