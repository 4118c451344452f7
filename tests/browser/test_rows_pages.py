"""The indexes, the condensed points and the suspects, as a visitor uses them."""

import csv
import re
from itertools import islice

import numpy as np

from knn_core import Experiment, load_dataset
from knn_core.teaching.lessons import recall
from knn_ui.views.lessons import index_plane


def test_a_dragged_query_measures_what_python_does(visit):
    visitor, X = visit("/lessons?lesson=Indexes&index=Graph&distances=45"), index_plane.points()
    page = visitor.page
    for (name, method), end in zip(recall.METHODS.items(), (0.1, 0.55, 0.9), strict=True):
        visitor.press(name)
        box = page.locator(".looking").bounding_box()
        page.mouse.move(box["x"] + 20, box["y"] + 20)
        page.mouse.down()
        page.mouse.move(box["x"] + end * box["width"], box["y"] + 0.3 * box["height"], steps=3)
        drawn = page.locator(".measured circle").evaluate_all("all => all.map(c => +c.dataset.row)")
        page.mouse.up()
        visitor.settle()
        query = np.array(
            [float(re.search(rf"{axis}=([\d.]+)", page.url)[1]) for axis in ("qx", "qy")]
        )
        assert np.allclose(query, [end, 0.7], atol=0.01)
        distances, index = np.linalg.norm(X - query, axis=1), index_plane.build(name, X)
        search = method.search(index, query, distances.__getitem__, index_plane.K)
        assert drawn == list(islice(search, 45 - method.centres(index)))
        visitor.sees(f"{np.isin(np.argsort(distances)[:5], drawn).sum()} of the 5 nearest found")


def test_the_slider_of_work_is_followed_and_kept_in_the_link(visit):
    visitor = visit("/lessons?lesson=Indexes&index=data&dataset=Wine")
    visitor.slide("Work", "Home")
    result = recall.trade_off(Experiment(load_dataset("wine")))
    visitor.sees(f"Graph{result.outcomes['Graph'].recall[0]:.0%}")
    assert visitor.main.locator(".found .stand-in").count()
    assert visitor.main.locator(".found .card:visible").count() == 4 * recall.K
    visitor.slide("Work", "End")
    visitor.open(visitor.link)
    visitor.sees("100.0% of the rows measured")
    assert not visitor.main.locator(".found .stand-in").count()


def test_the_playground_condenses_its_points(visit):
    visitor = visit("/playground")
    visitor.press("Condense the points")
    kept = int(re.search(r"(\d+) solid points of 100", visitor.main.inner_text())[1])
    assert visitor.main.locator("[data-part=points] circle:not([opacity])").count() == kept < 40
    assert visitor.slider("k").input_value() == "1"


def test_a_suspect_can_be_opened_and_all_downloaded(visit):
    visitor = visit("/mistakes?dataset=Wine&view=Suspects")
    expected = Experiment(load_dataset("wine")).suspects()["row"].tolist()
    visitor.main.locator(".suspects > button").nth(2).click()
    visitor.sees(f"Training row {expected[2]}, labelled")
    rows = csv.DictReader(visitor.download("Whole list").splitlines())
    assert [int(row["row"]) for row in rows] == expected
