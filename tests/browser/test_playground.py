"""The playground in a browser: what is drawn under a held pointer is Python's answer."""

import json
import math
import shutil
from itertools import product
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

from knn_core import load_dataset
from knn_core.data.dataset import Dataset
from knn_core.knn.distances import METRICS
from knn_core.teaching import toy
from knn_core.teaching.bayes import Bayes
from knn_core.teaching.plane import Plane, Point, edited, from_table
from knn_ui.runtime.static_files import VERSION
from knn_ui.views import playground
from knn_ui.views.chart import extent
from knn_ui.views.playground import Choice, Playground, Pointer
from knn_ui.views.point_sources import Points
from tests.browser.test_live import drag
from tests.driver import Visitor

MOONS = toy.points("moons", 100, 2, 0.2)
COVERED = """([selector, name, spots]) => spots.map(([x, y]) =>
    [...document.querySelectorAll(selector)].filter(path => path.isPointInFill({x, y}))
        .map(path => +path.getAttribute(name)))"""
RANKED = """async cases => {
    const {answer} = await import(location.href);
    return JSON.stringify(JSON.parse(cases).map(one => answer(...one)));
}"""


def covering(page, selector, name, places):
    """Per place on the generated plane, an attribute of each path that covers it."""
    spots = 10000 * (0.5 + np.asarray(places) * [1, -1] / (2 * toy.REACH))
    return page.evaluate(COVERED, [selector, name, spots.tolist()])


def pixel(page, place):
    box = page.evaluate(
        "document.querySelector('[data-name=plane] .marks').getBoundingClientRect()"
    )
    across, down = 0.5 + np.asarray(place) * [1, -1] / (2 * toy.REACH)
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def carry(page, start, end):
    """The button stays held."""
    page.mouse.move(*pixel(page, start))
    page.mouse.down()
    page.mouse.move(*pixel(page, end), steps=3)


def ringed(page):
    return page.locator("[data-row]").evaluate_all("rings => rings.map(r => +r.dataset.row)")


def query(page):
    return [float(box.input_value()) for box in page.locator(".playground [type=number]").all()]


def check_vote(page, data, k, place, **options):
    model = KNeighborsClassifier(k, **options).fit(data.X_train, data.y_train)
    assert ringed(page) == model.kneighbors([place])[1][0].tolist()
    name = data.class_names[model.predict([place])[0]]
    expect(page.locator(".verdict .label")).to_have_text(name)
    counts = page.locator(".tally td:last-child").all_inner_texts()
    assert list(map(int, counts)) == np.rint(k * model.predict_proba([place])[0]).tolist()
    return model


def check_regions(page, model):
    places = np.random.default_rng(0).uniform(-toy.REACH, toy.REACH, (400, 2))
    shares = model.predict_proba(places)
    is_tied = (shares == shares.max(axis=1, keepdims=True)).sum(axis=1) > 1
    tints = covering(page, "[data-class]", "data-class", places)
    stripes = covering(page, "[data-tie]", "data-tie", places)
    assert all(len(tint) == 1 for tint in tints)  # the regions leave no gap, and do not overlap
    assert np.mean(np.ravel(tints) == shares.argmax(axis=1)) > 0.97  # but for a border's width
    assert np.mean([bool(stripe) for stripe in stripes] == is_tied) > 0.96


@pytest.fixture(scope="module")
def visit(browser, server):
    """Without options it is always the same visitor, whose browser has the scripts at hand."""
    others = {*browser.contexts}
    regular = Visitor(browser, server)
    regular.sent, regular.received = [], []

    def watch(socket):
        socket.on("framesent", lambda frame: regular.sent.append(frame))
        socket.on("framereceived", lambda frame: regular.received.append(frame))

    def visit(path, **options):
        visitor = Visitor(browser, server, **options) if options else regular
        if path:
            visitor.open(path)
        regular.sent.clear()
        regular.received.clear()
        return visitor

    regular.page.on("websocket", watch)
    yield visit
    for context in {*browser.contexts} - others:
        context.close()


def test_a_held_slider_shows_pythons_regions_and_vote(visit):
    visitor = visit("/playground?k=4&shape=Spirals&classes=3&points=200&metric=L1")
    page, data, truth = visitor.page, toy.points("spirals", 200, 3, 0.2), Bayes("spirals", 3, 0.2)
    visitor.sees("Where the plane is hatched, the vote is tied.")
    errors, ks = truth.errors_of(Plane(data, METRICS["l1"])), []
    for k in drag(page, [0.0, 0.08, 0.6, 1.0]):
        check_regions(page, check_vote(page, data, k, [-0.7, -0.1], p=1))
        visitor.sees(f"k = {k}: error {errors[k - 1]:.1%} on new points")
        visitor.sees(f"{errors[k - 1] / truth.error:.2f} × the Bayes error of {truth.error:.1%}")
        ks.append(k)
    assert (ks[0], ks[-1], visitor.sent) == (1, 200, [])


def test_a_dragged_query_is_ranked_at_once_and_sends_no_scene_again(visit):
    visitor = visit("/playground?k=9&p=3")
    page, stage = visitor.page, visitor.page.locator(".stage")
    page.locator(".playground").evaluate("scene => scene.id = 'first'")
    carry(page, [-0.7, -0.1], [0.45, -0.2])
    assert query(page) == pytest.approx([0.45, -0.2], abs=0.011) and not visitor.sent
    expect(stage).to_have_attribute("data-answered-by", "browser")
    check_vote(page, MOONS, 9, query(page), p=3)
    inside = covering(page, ".ball", "id", MOONS.X_train)
    assert {row for row, ball in enumerate(inside) if ball} - {ringed(page)[-1]} == set(
        ringed(page)[:-1]  # the last lies on the outline
    )

    page.mouse.up()
    expect(stage).to_have_attribute("data-answered-by", "python")
    check_vote(page, MOONS, 9, query(page), p=3)
    visitor.settle()
    assert page.locator("#first").count() and sum(map(len, visitor.received)) < 30_000
    link = parse_qs(urlsplit(page.url).query)
    assert [float(link[name][0]) for name in "xy"] == query(page)


def test_the_browser_ranks_as_python_does(visit):
    random, cases, expected = np.random.default_rng(0), [], []
    whole = random.integers(-3, 4, (60, 2)).astype(float)  # with ties, twins and the origin
    for X, p, weights, columns, features in [
        *product([whole], [1.0, 2.0, math.inf, None], ["uniform", "distance"], [2], ["raw"]),
        *product([whole], [2.0], ["uniform", "distance"], [1], ["raw"]),
        *product(
            [random.normal(size=(60, 2)) * [1, 900] + 5],
            [1.0, 1.5, 2.0, 10.0, math.inf, None],
            ["uniform", "distance"],
            [2],
            ["raw", "standardised"],
        ),
    ]:
        y = random.integers(0, 3, 60) if columns == 2 else X[:, 1]
        data = Dataset("points", X[:, :columns], y, X, y, list("ABC") if columns == 2 else [])
        choice, drawn = Choice(p, weights), Points(data, None, None, "", features)
        for place in [[0, 0], X[7].tolist(), (X[8] + 0.5).tolist()]:
            points = {"places": X.tolist(), "labels": y.tolist()}
            cases.append([place, points, playground.rules(drawn, choice)])
            view = Playground(None, choice, drawn, Pointer(*place))
            expected.append(view.query(choice.plane(drawn))["answer"])
    visitor = visit(None)
    visitor.page.goto(f"{visitor.url}/web/{VERSION}/ranking.js")
    answers = json.loads(visitor.page.evaluate(RANKED, json.dumps(cases)))
    for case, given, wanted in zip(cases, answers, expected, strict=True):
        assert given.keys() == wanted.keys() - {"voters"}
        for name in given:
            np.testing.assert_allclose(given[name], wanted[name], 1e-6, 1e-12, err_msg=str(case[2]))


def test_moved_and_added_points_come_back_from_the_link(visit):
    visitor = visit("/playground?k=1")
    page = visitor.page
    carry(page, MOONS.X_train[0], [1, 1])
    visitor.sees("1 moved")  # the regions catch up with a resting point, and the drag goes on
    page.mouse.move(*pixel(page, [-0.75, -0.1]))
    assert ringed(page) == [0]
    page.mouse.up()
    page.get_by_role("button", name="Add B").click()
    for place in ([-1, 1.2], [-0.5, 1.3], [0, 1.3]):  # faster than the server answers
        page.mouse.click(*pixel(page, place))
    visitor.sees("1 moved · 3 added")
    visitor.settle()

    link = parse_qs(urlsplit(page.url).query)
    moved, added = (
        np.array(link[n][0].split("_"), float).reshape(-1, 3) for n in ("moved", "added")
    )
    np.testing.assert_allclose(moved, [[0, -0.75, -0.1]], atol=0.011)
    np.testing.assert_allclose(added, [[-1, 1.2, 1], [-0.5, 1.3, 1], [0, 1.3, 1]], atol=0.011)
    data = edited(MOONS, {0: Point(*moved[0, 1:])}, [Point(*point) for point in added])
    shown = page.locator(".scene").inner_text()
    other = visit(visitor.link)  # a new session, which has only the address
    check_regions(other.page, check_vote(other.page, data, 1, [-0.7, -0.1]))
    assert other.page.locator(".scene").inner_text() == shown
    assert other.slider("k").get_attribute("max") == "103"

    other.press("Reset")
    check_regions(other.page, check_vote(other.page, MOONS, 1, [-0.7, -0.1]))
    assert "moved" not in other.link and "added" not in other.link


def test_on_a_phone_a_finger_drags_and_five_classes_fit(visit):
    phone = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
    visitor = visit("/playground?shape=Blobs&classes=5", **phone)
    page, data = visitor.page, toy.points("blobs", 100, 5, 0.2)
    for shown in [*page.locator("[data-tool], .verdict, [data-name=plane]").all()]:
        expect(shown).to_be_in_viewport(ratio=0.99)
    finger, before = page.context.new_cdp_session(page), pixel(page, [0, 0])
    for start, end in [([-0.7, -0.1], [0.6, 0.5]), (data.X_train[3], [1.2, -1.2])]:
        for kind, place in [("Start", start), ("Move", np.add(start, end) / 2), ("Move", end)]:
            touch = dict(zip("xy", pixel(page, place), strict=True))
            finger.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [touch]}
            )
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    visitor.sees("1 moved")
    visitor.settle()
    assert query(page) == pytest.approx([0.6, 0.5], abs=0.02) and "moved=3_1.2_-1.2" in page.url
    assert pixel(page, [0, 0]) == before


def test_a_tables_query_is_typed_in_its_own_units(visit):
    columns = "x_column=bill_length_mm&y_column=body_mass_g"
    visitor = visit(f"/playground?task=A+table&table=Penguins&{columns}&k=7&x=44.03")
    table = load_dataset("penguins")
    names = ["bill_length_mm", "body_mass_g"]
    data = from_table(table, [table.feature_names.index(name) for name in names])
    visitor.type("Query body_mass_g", 4312)
    scaler = StandardScaler().fit(data.X_train)
    scaled = Dataset("", scaler.transform(data.X_train), data.y_train, [], [], data.class_names)
    model = check_vote(visitor.page, scaled, 7, scaler.transform([[44.03, 4312]])[0])
    right = np.sum(model.predict(scaler.transform(data.X_test)) == data.y_test)
    visitor.sees(f"{right} / {len(data.y_test)} correct")
    visitor.press("Raw")
    check_vote(visitor.page, data, 7, [44.03, 4312])
    visitor.pick("Table", "Wine")
    assert "4312" not in visitor.link and "x_column" not in visitor.link
    visitor.sees("malic_acid")


def test_the_fitted_curve_follows_k_and_its_query_is_dragged(visit):
    visitor, data = visit("/playground?task=A+curve&k=1"), toy.noisy_curve(100, 0.2)
    page = visitor.page
    visitor.sees("training error 0.000")
    span = extent(np.r_[data.y_train, -toy.REACH, toy.REACH])
    for k in drag(page, [0.3, 0.8]):
        path = page.locator("[data-part=uniform]").get_attribute("d")[1:]
        across, down = np.array([spot.split(",") for spot in path.split()], float).T / 10000
        model = KNeighborsRegressor(k).fit(data.X_train, data.y_train)
        expected = model.predict((2 * across[:, None] - 1) * toy.REACH)
        np.testing.assert_allclose(span[1] - down * np.ptp(span), expected, atol=0.003)
    page.mouse.up()
    carry(page, [0.5, -1.4], [1, -1.4])
    assert ringed(page) == model.kneighbors([query(page)])[1][0].tolist()
    visitor.sees(f"Prediction: {model.predict([query(page)])[0]:.4g}")


def test_cosine_at_the_origin_says_that_all_points_are_equally_far(visit):
    visitor = visit("/playground?metric=Cosine&x=0&y=0&added=9_9_0_nonsense")
    expect(visitor.page.get_by_text("Some added points do not fit")).to_be_visible()
    visitor.sees("all points are equally far")
    assert ringed(visitor.page) == [0, 1, 2, 3, 4]
    assert all(covering(visitor.page, ".ball", "id", MOONS.X_train))
    visitor.type("Query x", 0.01)
    check_vote(visitor.page, MOONS, 5, [0.01, 0], metric="cosine")
    assert all(covering(visitor.page, ".ball", "id", MOONS.X_train[ringed(visitor.page)[:-1]]))


def test_the_view_is_saved_with_its_query_and_works_offline(visit, tmp_path):
    visitor = visit("/playground?k=4")
    visitor.click_chart("plane", 0.6, 0.1)
    place = query(visitor.page)
    picture = np.asarray(Image.open(visitor.save("Save as PNG")).convert("RGB"))
    assert picture.shape == (1080, 1920, 3)
    for tint in [(197, 221, 244), (255, 229, 182)]:
        assert np.mean(np.abs(picture - tint).max(axis=2) <= 2) > 0.1
    drawing = ElementTree.parse(visitor.save("Save as SVG"))
    rings = [int(ring.get("data-row")) for ring in drawing.iterfind(".//*[@data-row]")]
    assert rings == ringed(visitor.page) and drawing.find(".//*[@data-tie]") is not None

    saved = shutil.copy(visitor.save("Save as a web page"), tmp_path / "view.html")
    home = visit(None, offline=True)
    home.page.goto(saved.as_uri())
    expect(home.page.locator("[data-name=plane] .marks")).to_be_visible()
    check_vote(home.page, MOONS, 4, place)
    home.slider("k").press("ArrowRight")
    carry(home.page, MOONS.X_train[0], [0.45, -0.2])  # here a point stays, and the query comes
    check_regions(home.page, check_vote(home.page, MOONS, 5, query(home.page)))
    assert query(home.page) != place and not home.script_errors


def test_an_upload_is_drawn_and_a_new_one_starts_afresh(visit):
    def file(words):
        rows = (f"{i % 7}.5,{i * i % 11}.25,{words[i % 2]}" for i in range(40))
        return "\n".join(["<b>u</b>,v,class", *rows]).encode()

    visitor = visit("/playground?task=A+table&table=Your+own+data")
    visitor.upload("first.csv", file(["<i>no</i>", "yes"]))
    visitor.page.get_by_role("button", name="Add <i>no</i>").click()
    visitor.click_chart("plane", 0.02, 0.02)
    visitor.sees("1 added")
    expect(visitor.page.locator(".tally .label")).to_have_text(["<i>no</i>", "yes"])
    visitor.press("first.csv")
    visitor.upload("second.csv", file(["cat", "dog"]))
    expect(visitor.page.locator(".tally .label")).to_have_text(["cat", "dog"])
    assert "added" not in visitor.link
