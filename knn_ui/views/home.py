"""kNN in one picture, for a test row that is worth looking at."""

import numpy as np

from knn_core.experiment import Experiment
from knn_core.knn import evaluation, mistakes
from knn_ui.views import markup, neighbours, results
from knn_ui.views.scene import Scene

CANDIDATES = 300  # test rows, among which the disputed ones are looked for
TELLING_K = 9  # a dispute should show within the first steps of the slider
SUGGESTED = 30


def suggested_rows(run: Experiment) -> list[int]:
    """Test rows whose neighbours disagree, so that moving k changes the answer."""
    data = run.data
    queries = run.test_features()[:CANDIDATES]
    table = run.model().kneighbors(queries, min(TELLING_K, len(data.X_train)))
    labels = data.y_train[table.indices]
    if data.is_regression:
        return np.argsort(-labels.std(axis=1), kind="stable")[:SUGGESTED].tolist()
    winners = evaluation.answers(data, table, run.weights)
    return mistakes.disputed(winners[:, ::2], labels)[:SUGGESTED].tolist()  # even k often ties


def draw(run: Experiment, row: int) -> Scene:
    data, scene = run.data, Scene(f"{run} · test row {row}")
    query = run.test_features()[[row]]
    table = run.model().kneighbors(query, results.largest_k(len(data.X_train)))
    answer = "take the mean of their values" if data.is_regression else "let them vote"
    idea = f"To label something new, find the <b>k most similar</b> training examples and {answer}."
    scene.html = markup.paragraph("lead", idea) + neighbours.whole(scene, run, row, table)
    return scene
