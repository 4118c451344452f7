"""Scenes, read at each k as the browser reads them, against scikit-learn."""

import csv
import re
from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier

from knn_core import Dataset, Experiment, kinds, load_dataset, read_table
from knn_core.data.dataset import Rows
from knn_core.features.extractors import EXTRACTORS
from knn_core.knn import evaluation, votes
from knn_core.knn.distances import METRICS
from knn_core.knn.mistakes import per_class
from knn_ui import keys
from knn_ui.views import explore, home, mistakes, suspects, wording
from knn_ui.views.choose_k import ScoreCurves
from knn_ui.views.distance_matrix import DistanceMatrix
from knn_ui.views.lessons.kept_rows import KeptRows
from knn_ui.views.results import Scoring
from knn_ui.views.sentence import Sentence
from knn_ui.views.template import render
from knn_ui.views.text_examples import TextExamples
from tests.driver import ROOT
from tests.texts import FRAME, sayings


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


def curves(run, scoring=Scoring(), folds=0, training=False):  # noqa: B008
    return ScoreCurves(run, scoring, folds, training).scene()


def every_view(run):
    yield home.OneQuery(run, home.suggested_rows(run)[0])
    for folds in (5, run.sizes.n_train):
        yield ScoreCurves(run, Scoring(), folds, with_training=True)
    if run.source.is_regression:
        yield mistakes.Errors(run, Scoring(), 2)
    else:
        yield from (mistakes.ConfusionMatrix(run, Scoring(), 2, shares) for shares in (False, True))
        yield mistakes.PerClass(run, Scoring())
    yield mistakes.Map(run, Scoring(), training_row=0)
    if run.source.kind == "text":
        yield TextExamples(run, 20, 0)
        yield Sentence(run, False, 0.5, "<img src=x> rain", (run,))
    else:
        yield explore.Gallery(run, 20, 0) if run.source.image_shape else explore.Scatter(run, 0, 1)
    yield DistanceMatrix(run)
    yield from (suspects.Suspects(run, Scoring(), shown) for shown in suspects.LISTS)
    if not run.source.is_regression:
        yield KeptRows(run)


def every_scene(run):
    return (view.scene() for view in every_view(run))


@pytest.mark.parametrize(
    "name", ["optdigits", "handwriting", "wine", "penguins", "cifar10", "clinc150"]
)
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
        assert "<img src=x" not in at(scene, 3) + str(scene.ballots) + str(scene.charts).replace(
            "'legendgroup': '<", ""
        )
    assert len(set(wording.all_short(names))) == 3


@pytest.mark.parametrize("target", ["topic", "stars"])
def test_texts_stay_text(target):
    table = FRAME.assign(saying='"><img src=x> \x0c' + FRAME.saying, stars=np.linspace(0.1, 5, 12))
    for scene in every_scene(Experiment(read_table(table, target, features=["saying"]))):
        assert "<img" not in at(scene, 3) and "\x0c" not in at(scene, 3)


def test_a_sentence_has_its_shared_words_marked_and_its_unknown_ones_named():
    runs = tuple(Experiment(sayings(), features) for features in ("counts", "tfidf"))
    known, unknown = (
        Sentence(runs[0], True, 0.5, text, runs).scene().html for text in ("Heavy zorp", "zorp")
    )
    assert re.findall("<mark>(.*?)</mark>", known) == ["heavy"] * 2
    assert "ignored: “zorp”" in known and "mean nothing" in unknown and "Add MiniLM" in known


def test_a_matrix_of_151_classes_shows_the_most_confused_and_the_chosen():
    run = Experiment(made_up([f"c{n}" for n in range(151)], 1500))
    scene = mistakes.ConfusionMatrix(run, Scoring(), 5, cell=150 * 151 + 149).scene()
    ticks = scene.charts[0]["layout"]["xaxis"]["ticktext"]
    assert len(ticks) == 26 and {"c149", "c150"} <= set(ticks)
    assert "26 most confused of 151" in scene.html


def test_more_rows_give_a_stronger_colour_whether_right_or_wrong():
    scene = mistakes.ConfusionMatrix(Experiment(made_up(["a", "b"])), Scoring(), 5).scene()
    cells = sorted(
        (int(n), float(o)) for o, n in re.findall(r'opacity="(.*?)".*?>(\d+)<', at(scene, 5))
    )
    assert len(cells) == 4 and cells == sorted(cells, key=lambda cell: cell[1])


def test_a_score_that_finds_nobody_says_so_and_a_threshold_finds_some():
    data = made_up(["no", "buyer"], shares=[0.94, 0.06], signal=0.3)
    run = Experiment(data, "raw")
    assert re.search("no better than always saying no.*recall 0%", words(curves(run), 25))
    shares = KNeighborsClassifier(25).fit(data.X_train, data.y_train).predict_proba(data.X_test)
    found = shares[:, 1] > 0.1
    shown = words(curves(run, Scoring("f1", 0.1)), 25)
    assert f"F1 {metrics.f1_score(data.y_test, found):.1%}" in shown
    assert f"recall {metrics.recall_score(data.y_test, found):.0%}" in shown


def test_a_ballot_has_scikit_learns_votes_for_every_k():
    data = made_up(list("abc"), 60)
    [ballot] = home.OneQuery(Experiment(data, "raw", weights="distance"), 3).scene().ballots
    for k in (1, 4, 25):
        model = KNeighborsClassifier(k, weights="distance").fit(data.X_train, data.y_train)
        totals = dict(zip(ballot["voters"][:k], ballot["totals"][:k], strict=True))
        counted = np.array([totals.get(label, 0) for label in range(3)])
        np.testing.assert_allclose([counted / counted.sum()], model.predict_proba(data.X_test[[3]]))
        assert ballot["answers"][k - 1] == model.predict(data.X_test[[3]])[0]


def test_what_stands_in_braces_is_text():
    name = '"><script>'
    inner = t'<b title="{name}">{name:>3}</b>'
    assert render(t"<p>{[inner, name]}</p>").count("<") == 4
    assert '"><script' not in render(inner)


def test_equal_views_have_one_key_that_holds_no_rows_and_others_differ():
    digits = load_dataset("optdigits")
    runs = Experiment(digits.subsample(300, 50)), Experiment(digits, rows=Rows(300, 50))
    first, second = ([view.key for view in every_view(run)] for run in runs)
    assert first == second and len(set(first)) == len(first)
    assert "Dataset" not in repr(first) and not keys.is_private(next(every_view(runs[0])))
    changed = replace(runs[0], metric="l1")
    assert not set(first) & {view.key for view in every_view(changed)}
    assert keys.is_private(next(every_view(Experiment(made_up(["a", "b"])))))


def test_a_chosen_row_stays_whatever_k_is():
    run = Experiment(load_dataset("optdigits").subsample(300, 200))
    scenes = [mistakes.ConfusionMatrix(run, Scoring(), k, test_row=180).scene() for k in (1, 30)]
    assert scenes[0].ballots == scenes[1].ballots


def test_a_download_of_compared_features_names_none_of_them_as_its_data():
    run = Experiment(load_dataset("wine"), "raw")
    columns = ScoreCurves(run, Scoring(), others=(replace(run, features="pca"),)).columns()
    assert "Test, PCA" in columns and "Raw" not in columns["data"][0]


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
    content = wording.as_csv({"=head": ["=1+1", "@x", "-1", "-A1", "猫"], "n": [-2.5] * 5})
    rows = list(csv.reader(content.decode("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["'=head", "'=1+1", "'@x", "-1", "'-A1", "猫"]
    assert rows[1][1] == "-2.5"


def test_only_one_file_reaches_into_streamlit():
    sources = [*ROOT.glob("knn_ui/**/*.py"), *ROOT.glob("pages/*.py")]
    inside = re.compile(r"streamlit\.runtime|st\.runtime")
    assert {path.name for path in sources if inside.search(path.read_text("utf-8"))} == {
        "insides.py"
    }
