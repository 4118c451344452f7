"""What the pages say about a table: distances worked out, found rows, leaks and the threshold."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from knn_core import Experiment
from knn_core.data import course
from knn_core.data.own.target import Doubt
from knn_ui.views import wording
from knn_ui.views.home import OneQuery
from knn_ui.views.mistakes import PerClass
from knn_ui.views.predict import FoundRows
from knn_ui.views.results import Scoring
from knn_ui.views.view import usual_sizes
from tests.tables import csv, read, survey

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("features", ["raw", "standardised", "min-max", "pca"])
@pytest.mark.parametrize(
    "metric, name", [("l2", "euclidean"), ("l1", "cityblock"), ("cosine", "cosine")]
)
def test_a_worked_distance_ends_at_the_distance(features, metric, name):
    noise = np.random.default_rng(0).normal(size=(15, 120))
    frame = survey().assign(**{f"test {i}": column for i, column in enumerate(noise)})
    run = Experiment(read(frame, "bought"), features, metric)
    row = int(run.neighbours(9).indices[0, 8])
    [[expected]] = cdist(run.test_features()[:1], run.fitted().X_train[[row]], name)
    html = OneQuery(run, 0, neighbour=row).scene().html
    total = re.search(r'class="lead sum">.*?<b>(.*?)</b>', html)[1]
    assert total == wording.number(expected) and "other columns" in html


def test_the_scaling_that_is_shown_gives_the_scaled_value():
    run = Experiment(read(survey().assign(pay=2007 + np.arange(120) % 3), "bought"))
    html = OneQuery(run, 0, neighbour=int(run.neighbours(1).indices[0, 0])).scene().html
    pattern = r"<td>pay</td><td>(\d+)</td><td>\d+</td><td>\(x − (.*?)\) / (.*?)</td><td>(.*?)</td>"
    value, centre, scale, scaled = map(float, re.search(pattern, html).groups())
    assert (value - centre) / scale == pytest.approx(scaled, abs=2e-3)


@pytest.mark.parametrize("all_rows", [False, True])
@pytest.mark.parametrize("is_test", [False, True])
def test_any_row_is_found_and_is_not_its_own_neighbour(all_rows, is_test):
    run = Experiment(read(csv(survey())))
    title = run.data.row_title(0, is_test)
    name, number = re.fullmatch(r"(.*) \(row (\d+)\)", title).groups()
    for text in name.upper(), f"row {number}":
        html = FoundRows(run, all_rows, 0.5, text, 0).scene().html
        assert f"<b>query</b> {title}" in html and not re.search(rf"#\d+ {name} ", html)
    assert "No row in use" in FoundRows(run, all_rows, 0.5, "nobody", 0).scene().html


def test_a_leak_stands_beside_the_score_until_it_is_left_out():
    frame = survey().assign(paid=lambda frame: (frame.bought == "yes") + frame.pay / 1e6)
    data = read(frame, "bought")
    for rows, is_named in (data, True), (data.with_columns(["age", "pay"]), False):
        scene = PerClass(Experiment(rows), Scoring()).scene()
        assert ("“paid” alone gives the answer" in str(scene.slots)) == is_named


def test_home_follows_the_threshold_and_names_its_class():
    run = Experiment(read(survey()))
    row = int(np.flatnonzero(run.data.y_train[run.neighbours(5).indices].sum(axis=1) == 1)[0])
    view = OneQuery(run, row, scoring=Scoring(None, 0.1))
    assert view.scene().ballots[0]["answers"][4] == 1 and "“yes” wins above 10%" in view.caption
    code = view.code(5)
    assert "threshold=0.1" in "".join(code.ours(code.settings))


def test_a_link_lists_any_names():
    names = ["a, b", 'say "x"', "c"]
    assert wording.split_names(wording.joined_names(names)) == names


def test_a_courses_table_asks_and_takes_another_target(tmp_path):
    path = tmp_path / "pay.csv"
    path.write_text(csv(survey()[["age", "town", "pay"]]))
    with pytest.raises(Doubt) as doubt:
        course.read(path)
    assert doubt.value.choices[0] == "pay"
    (tmp_path / "course.toml").write_text('["pay.csv"]\ntarget = "pay"\nregression = true\n')
    assert course.read(path, "town").class_names[0] == "Ayr"


def test_a_page_starts_with_a_part_of_a_large_table(monkeypatch):
    data = read(survey())
    assert usual_sizes(data) == (90, 30)
    monkeypatch.setattr("knn_core.kinds.tabular.LARGE_BYTES", 0.8 * 120 * data.X_train[0].nbytes)
    assert usual_sizes(data) == (36, 12)
