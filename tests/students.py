"""Students' files, made up: a file in the form of CS231n's, and many ways to fill in each method.

A way is (its code, its verdict, words that the report must have). Verdicts are model-labelled.
"""

import textwrap
from itertools import zip_longest

FILE = '''\
from builtins import range
from builtins import object
from collections import Counter
import numpy as np
from past.builtins import xrange


def gap(a, b):
    return np.sqrt(((a - b) ** 2).sum())


class KNearestNeighbor(object):
    def train(self, X, y):
        self.X_train = X
        self.y_train = y

    def compute_distances_two_loops(self, X):
        T, dists = self.X_train, np.zeros((X.shape[0], self.X_train.shape[0]))
        for i in xrange(X.shape[0]):
            for j in xrange(T.shape[0]):
{}
        return dists

    def compute_distances_one_loop(self, X):
        T, dists = self.X_train, np.zeros((X.shape[0], self.X_train.shape[0]))
        for i in range(X.shape[0]):
{}
        return dists

    def compute_distances_no_loops(self, X):
        """No loops for this one, while the others have some."""
        T, dists = self.X_train, np.zeros((X.shape[0], self.X_train.shape[0]))
{}
        return dists

    def predict_labels(self, dists, k=1):
        y, y_pred = self.y_train, np.zeros(dists.shape[0])
        for i in range(dists.shape[0]):
            closest_y = []
{}
        return y_pred

    def predict(self, X, k=1, num_loops=0):
        if num_loops == 0:
            dists = self.compute_distances_no_loops(X)
        elif num_loops == 1:
            dists = self.compute_distances_one_loop(X)
        else:
            dists = self.compute_distances_two_loops(X)
        return self.predict_labels(dists, k=k)
'''
RIGHT, WRONG, BLANK = "right", "wrong", "not written"
SQUARES = "s = (X**2).sum(1)[:, None] + (T**2).sum(1) - 2 * X @ T.T\n"
ROOT = "dists = np.sqrt(np.maximum(s, 0))"
NEAREST = "closest_y = y[np.argsort(dists[i])[:k]]\n"
VOTE = "\ny_pred[i] = np.bincount(closest_y).argmax()"

TWO_LOOPS = [
    ("dists[i, j] = np.sqrt(np.sum((X[i] - T[j]) ** 2))", RIGHT, ""),
    ("pass", BLANK, ""),
    ("print(i, j); dists[i, j] = gap(X[i].astype(int), T[j])", RIGHT, ""),
    ("dists[i][j] = np.linalg.norm(X[i] - T[j])", RIGHT, "numpy.linalg"),
    ("dists[i, j] = sum((X[i] - T[j]) ** 2) ** 0.5", RIGHT, ""),
    ("dists[i, j] = sum((a - b) ** 2 for a, b in zip(X[i], T[j])) ** 0.5", RIGHT, "the columns"),
    ("dists[i, j] = np.float32(gap(X[i], T[j]))", WRONG, "call them different"),
    ("dists[i, j] = np.sum((X[i] - T[j]) ** 2)", WRONG, "not the size"),
    ("dists[i, j] = np.sum(np.sqrt((X[i] - T[j]) ** 2))", WRONG, "on paper"),
    ("dists[j, i] = gap(X[i], T[j])", WRONG, "IndexError"),
    ("dists[i, j] = int(gap(X[i], T[j]))", WRONG, "on paper"),
    ("distance = gap(X[i], T[j])", BLANK, "is the result stored"),
    ("dists[i, j] = float(input())", WRONG, "EOFError"),
    ("import sys; sys.exit(0)", WRONG, "SystemExit"),
    ("import os; os._exit(0)", WRONG, "ended Python"),
]
ONE_LOOP = [
    ("dists[i] = np.sqrt(np.sum((T - X[i]) ** 2, axis=1))", RIGHT, ""),
    ("raise NotImplementedError('later')", BLANK, ""),
    ("dists[i] = ((T - X[i].reshape(32 * 32 * 3)) ** 2).sum(1) ** 0.5", RIGHT, ""),
    ("pass\nreturn np.array([np.sqrt(((X - t) ** 2).sum(1)) for t in T]).T", RIGHT, ""),
    ("dists[i] = np.sqrt(np.sum((T - X[i]) ** 2, axis=0))", WRONG, "Which axis"),
    ("dists[i] = np.sqrt(np.sum((T - X[i]) ** 2))", WRONG, "on paper"),
    ("dists[i] = [gap(X[i], t) for t in T]", WRONG, "for each, over the training rows"),
    ("dists[i] = [gap(X[i], t.reshape(3072)) for t in T]", WRONG, "Python loops"),
    ("dists[i] = np.apply_along_axis(np.linalg.norm, 1, T - X[i])", WRONG, "Python loops"),
    ("dists[i] = np.sqrt(((T - X[i]) ** 2).sum(1)); X[i] = 0", WRONG, "overwritten"),
    ("dists[i] = np.sqrt(np.sum((T - X[i]) ^ 2, axis=1))", WRONG, "TypeError"),
]
NO_LOOPS = [
    (SQUARES + "dists = np.sqrt(s)", RIGHT, ""),
    ("pass", BLANK, ""),
    (SQUARES + "dists = np.sqrt(np.abs(s) + 1e-8)", RIGHT, ""),
    ("from scipy.spatial.distance import cdist\ndists = cdist(X, T)", RIGHT, "calls scipy"),
    ("assert len(T) != X.shape[1]\n" + SQUARES + ROOT, RIGHT, ""),
    ("X, T = [np.asarray(a, float) for a in (X, T)]\n" + SQUARES + ROOT, RIGHT, ""),
    (SQUARES + ROOT + ".T", WRONG, "Which axis"),
    (SQUARES.replace("(T**2)", "T") + "dists = np.sqrt(s)", WRONG, "negative number"),
    ("dists = np.sqrt(((X[:, None] - T) ** 2).sum(2))", WRONG, "GB in the notebook"),
    ("X, T = np.float32(X), np.float32(T)\n" + SQUARES + ROOT, WRONG, "dtype"),
    (SQUARES.replace("[:, None]", "") + ROOT, WRONG, "ValueError"),
    ("dists = np.array([np.sqrt(((T - x) ** 2).sum(1)) for x in X])", WRONG, "the test rows"),
    ("dists = np.stack(list(map(lambda t: ((X - t) ** 2).sum(1) ** 0.5, T)), 1)", WRONG, "loops"),
    (SQUARES + "import math; dists = np.vectorize(math.sqrt)(abs(s))", WRONG, "Python loops"),
    (
        "self.b = getattr(self, 'b', (T**2).sum(1))\n"
        "dists = np.sqrt(abs((X**2).sum(1)[:, None] + self.b - 2 * X @ T.T))",
        WRONG,
        "earlier train",
    ),
]
VOTES = [
    (NEAREST + VOTE, RIGHT, ""),
    ("pass", BLANK, ""),
    ("closest_y = y[np.argpartition(dists[i], k)[:k]]" + VOTE, RIGHT, ""),
    ("r = list(dists[i]); closest_y = [y[r.index(d)] for d in sorted(r)[:k]]" + VOTE, RIGHT, ""),
    (NEAREST + "y_pred[i] = np.eye(10)[closest_y].sum(0).argmax()", RIGHT, ""),
    (NEAREST + "[(y_pred[i], _)] = Counter(np.sort(closest_y)).most_common(1)", RIGHT, ""),
    (NEAREST + "[(y_pred[i], _)] = Counter(closest_y).most_common(1)", WRONG, "vote is tied"),
    (NEAREST + "c = list(closest_y); y_pred[i] = max(set(c), key=c.count)", WRONG, "vote is tied"),
    (NEAREST + "y_pred[i] = np.bincount(closest_y).argsort()[-1]", WRONG, "vote is tied"),
    (NEAREST + "y_pred[i] = np.unique_counts(closest_y)[1].argmax()", WRONG, "the commonest"),
    (NEAREST + "y_pred[i] = np.bincount(closest_y).argmax()[0]", WRONG, "IndexError"),
    (NEAREST + "y_pred[i] = closest_y[0]", WRONG, "the commonest"),
    ("closest_y = y[np.argsort(dists[i])[-k:]]" + VOTE, WRONG, "the k nearest"),
    ("closest_y = y[np.argsort(dists[i])[: k + 1]]" + VOTE, WRONG, "the k nearest"),
    (
        "for _ in range(k):\n"
        "    j = dists[i].argmin(); closest_y.append(y[j]); dists[i, j] = np.inf" + VOTE,
        WRONG,
        "overwritten",
    ),
]
WAYS = [TWO_LOOPS, ONE_LOOP, NO_LOOPS, VOTES]


def in_files(ways: list = WAYS) -> list:
    """Four ways a file, one for each method. The shorter lists are filled up with right code."""
    return [
        [way or usual[0] for way, usual in zip(four, WAYS, strict=True)]
        for four in zip_longest(*ways)
    ]


def source(four: list | None = None) -> str:
    """The text of a file with those four ways; by default, a right one."""
    bodies = [code for code, *_ in four or in_files()[0]]
    return FILE.format(
        *map(textwrap.indent, bodies, [" " * n for n in (16, 12, 8, 12)], strict=True)
    )
