"""Scenes, read at each k as the browser reads them, against scikit-learn."""

import csv
import re
import subprocess
import sys
from itertools import cycle

import numpy as np
import pytest
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier

from knn_core import Dataset, Experiment, kinds, load_dataset
from knn_core.features.extractors import EXTRACTORS
from knn_core.knn import evaluation, votes
from knn_core.knn.distances import METRICS
from knn_core.knn.mistakes import per_class
from knn_ui.views import choose_k, explore, home, mistakes, text
from knn_ui.views.mistakes import Look
from knn_ui.views.results import Scoring
from tests.driver import ROOT


def at(scene, k):
    """The scene's markup, and then every live value at this k."""
    values = [[value for start, value in changes if start <= k][-1] for _, changes in scene.slots]
    return scene.html + "".join(values)


def words(scene, k):
    return re.sub(r"<[^>]+>", "", at(scene, k))


def made_up(names, rows=400, shares=None, signal=1.0):
    random = np.random.default_rng(0)
    y = random.choice(len(names), 2 * rows, p=shares)
    X = random.normal(signal * y[:, None], 1, (2 * rows, 2))
    parts = X[:rows], y[:rows], X[rows:], y[rows:]
    return Dataset("made up", *parts, names, feature_names=["a", "b"])


def curves(run, scoring=None, folds=0, training=False):
    return choose_k.Question((("Test", run),), scoring or Scoring(), folds, training)


def every_scene(run):
    yield home.draw(run, home.suggested_rows(run)[0])
    for folds in (5, run.sizes.n_train):
        yield choose_k.draw(curves(run, folds=folds, training=True))
    for view in ["errors"] if run.source.is_regression else ["counts", "shares", "classes"]:
        yield mistakes.draw(run, Look(view, Scoring(), 2))
    yield mistakes.draw(run, Look("map", Scoring(), point=0))
    yield explore.images(run, 20, 0) if run.source.image_shape else explore.scatter(run, 0, 1)


@pytest.mark.parametrize("name", ["optdigits", "handwriting", "wine", "penguins", "cifar10"])
def test_whatever_the_sidebar_offers_works_at_the_smallest_sizes(dataset, name):
    data, choices = dataset(name).subsample(5, 1), zip(cycle(METRICS), cycle(votes.WEIGHTS))
    for features in kinds.of(data).features:
        if not EXTRACTORS[features].pretrained:
            for scene in every_scene(Experiment(data, features, *next(choices))):
                assert "5 training / 1 test" in scene.caption and scene.pack()
                assert not re.search(r"\b(nan|inf)\b", words(scene, 5))


def test_a_scene_of_photos_carries_at_most_a_megabyte(dataset):
    run = Experiment(dataset("cifar10").subsample(500, 500))  # where k goes furthest
    assert max(len(scene.pack()) for scene in every_scene(run)) < 1_000_000


def test_users_text_stays_text_and_long_names_stay_apart():
    names = [
        "<img src=x>",
        *(f"Department of {n} things and their long-term keeping" for n in "AB"),
    ]
    for scene in every_scene(Experiment(made_up(names, 40))):
        assert "<img src=x" not in at(scene, 3) + str(scene.charts)
    assert len(set(text.all_in_chart(names))) == 3


def test_a_matrix_of_151_classes_shows_the_most_confused_and_the_chosen():
    run = Experiment(made_up([f"c{n}" for n in range(151)], 1500))
    scene = mistakes.draw(run, Look("counts", Scoring(), 5, cell=150 * 151 + 149))
    ticks = scene.charts[0]["layout"]["xaxis"]["ticktext"]
    assert len(ticks) == 26 and {"c149", "c150"} <= set(ticks)
    assert "26 most confused of 151" in scene.html


def test_more_rows_give_a_stronger_colour_whether_right_or_wrong():
    scene = mistakes.draw(Experiment(made_up(["a", "b"])), Look("counts", Scoring(), 5))
    cells = sorted(
        (int(n), float(o)) for o, n in re.findall(r'opacity="(.*?)".*?>(\d+)<', at(scene, 5))
    )
    assert len(cells) == 4 and cells == sorted(cells, key=lambda cell: cell[1])


def test_a_score_that_finds_nobody_says_so_and_a_threshold_finds_some():
    data = made_up(["no", "buyer"], shares=[0.94, 0.06], signal=0.3)
    run = Experiment(data, "raw")
    assert re.search(
        "no better than always saying no.*recall 0%", words(choose_k.draw(curves(run)), 25)
    )
    shares = KNeighborsClassifier(25).fit(data.X_train, data.y_train).predict_proba(data.X_test)
    found = shares[:, 1] > 0.1
    shown = words(choose_k.draw(curves(run, Scoring("f1", 0.1))), 25)
    assert f"F1 {metrics.f1_score(data.y_test, found):.1%}" in shown
    assert f"recall {metrics.recall_score(data.y_test, found):.0%}" in shown


def test_weighted_votes_are_shares_and_distance_zero_is_explained():
    wine = load_dataset("wine")
    twins = Dataset(
        "twins",
        *[wine.X_train, wine.y_train] * 2,
        wine.class_names,
        feature_names=wine.feature_names,
    )
    shown = words(home.draw(Experiment(twins, weights="distance"), 0), 5)
    assert "100%" in shown and "distance zero" in shown


def test_per_class_scores_and_ties_for_every_k():
    data = made_up(list("abcde"), 60)
    table = Experiment(data).neighbours(8)
    answers = evaluation.answers(data, table, "uniform")
    scores, ties = (
        per_class(data.y_test, answers, 6),
        evaluation.ties(data, table, "uniform"),
    )
    for k in range(1, 9):
        expected = metrics.precision_recall_fscore_support(
            data.y_test, answers[:, k - 1], labels=range(6), average=None, zero_division=0
        )
        np.testing.assert_allclose(scores[k - 1].T, expected[:3])
        counts = [
            sorted(np.bincount(row, minlength=5)) for row in data.y_train[table.indices[:, :k]]
        ]
        assert ties[:, k - 1].tolist() == [row[-1] == row[-2] for row in counts]


def test_no_formula_reaches_a_spreadsheet():
    content = text.as_csv({"=head": ["=1+1", "@x", "-1", "-A1", "猫"], "n": [-2.5] * 5})
    rows = list(csv.reader(content.decode("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["'=head", "'=1+1", "'@x", "-1", "'-A1", "猫"]
    assert rows[1][1] == "-2.5"


@pytest.mark.parametrize(
    "package, unwanted", [("knn_core", "streamlit plotly knn_ui"), ("knn_ui.views", "streamlit")]
)
def test_imports_run_one_way(package, unwanted):
    program = f"""
import importlib, pkgutil, sys, {package}
for module in pkgutil.walk_packages({package}.__path__, "{package}."):
    importlib.import_module(module.name)
print(set({unwanted.split()}) & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"set()"


def test_only_the_runtime_reaches_into_streamlit():
    sources = [*ROOT.glob("knn_ui/**/*.py"), *ROOT.glob("pages/*.py")]
    inside = re.compile(r"streamlit\.runtime|st\.runtime|query_params")
    reaching = {path.parent.name for path in sources if inside.search(path.read_text("utf-8"))}
    assert reaching == {"runtime"}
