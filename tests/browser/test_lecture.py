"""The tour, walked with a clicker, and the links that earlier versions handed out."""

import re

import pytest
from playwright.sync_api import expect

from knn_core.data import catalog
from knn_ui import lecture
from knn_ui.frame import PAGES
from tests.browser.conftest import mirrored
from tests.driver import Visitor, serve

STEPS = lecture.steps(PAGES)
KNOWN = {  # what a step's answer must hold; other tests check these figures against scikit-learn
    "a-boundary": "✓ 0%",
    "pixels-against-photos": "✓ 30% It gets 27.8%",
    "overfitting": "✓ 100% Each finds itself. On new photos it gets 27.4%",
    "what-pixels-miss": "✓ All the same",
    "scale": "✓ 99% The largest share is proline’s, 99.8%, and 72.5%",
    "the-curse": "✓ 95% At 95.5%",
    "more-data": "✓ 0.5 From 97.4% to 97.9%",
}
RELEASED = [
    ("/?row=2&k=7", "Optdigits · 3,823 training / 1,797 test"),
    ("/choose_k?dataset=CIFAR-10&features=HOG&metric=L1&k=10", "HOG · L1"),
    ("/choose_k?dataset=CIFAR-10&k=10&cv=5+folds", "recommends k = 14"),
    ("/digit?dataset=MNIST+sample", "MNIST sample · 4,500 training"),
    ("/digit?prepare=false", "far from every training image"),
    ("/mistakes?view=Shares&cell=93&item=1&k=1&weights=1%2Fd", "9 taken for 3"),
    ("/explore?dataset=Wine&across=proline&up=hue&rows=Random&seed=3&train=50", "seed 3"),
]
OWN_TOUR = """[[step]]
title = "Needs data"
link = "/choose_k?dataset=CIFAR-10"
ask = "How good?"
choices = ["10%", "90%"]
answer = "score"

[[step]]
title = "Broken"
link = "/nowhere"

[[step]]
title = "Birds <b>"
link = "/choose_k?dataset=Penguins&features=Raw+values"
control = "features"
"""


def click(visitor, key="PageDown"):
    visitor.page.keyboard.press(key)
    visitor.settle()


def is_at(visitor, name):
    expect(visitor.page).to_have_url(re.compile(rf"[?&]step={name}(&|$)"))
    visitor.settle()


def test_a_clicker_walks_the_whole_lecture(visit):
    """A step whose data is not on this computer is skipped, as a lecturer would."""
    visitor = visit("/?tour=whole")
    page = visitor.page
    for step in STEPS:
        click(visitor)
        is_at(visitor, step.name)
        expect(page.locator("html.presenting h1")).to_have_text(step.title)
        if any(catalog.missing_files(name) for name in {*step.downloads} & {*catalog.DATASETS}):
            expect(page.get_by_role("button", name="Skip")).to_be_visible()
            continue
        if page.locator(".guessing").count():
            for answer in page.locator(".stage :is(.answer, .readout, .verdict, .lead)").all():
                expect(answer).to_be_hidden()
            click(visitor)
            expect(page.locator(".tour-says")).to_contain_text(KNOWN.get(step.name, "✓"))
        else:
            assert not step.ask or page.get_by_role("button", name="Skip").count(), step.title
        if step.control:
            expect(page.locator(".st-key-tour_control .stElementContainer")).to_be_visible()
        problems = page.locator("[data-testid=stToast], [data-testid=stAlertContentError]")
        assert not problems.count(), step.title
    assert KNOWN.keys() <= {step.name for step in STEPS}
    visitor.press("Finish")
    assert "step" not in visitor.link and "present" not in visitor.link


def test_a_student_guesses_and_the_keys_leave_k_alone(visit):
    visitor = visit("/")
    visitor.press("Take the tour · 10 minutes")
    is_at(visitor, "the-idea")
    visitor.slide("k", "ArrowRight")
    assert "k=2" in visitor.link and "step=the-idea" in visitor.link
    visitor.slider("k").press("PageDown")
    is_at(visitor, "a-boundary")
    assert "k=1&" in visitor.link
    visitor.press("25%")
    visitor.sees("✗ 25% ✓ 0%")
    expect(visitor.page.get_by_text("the Bayes error of")).to_be_hidden()
    visitor.slide("k", "End")
    visitor.sees("✗ 25% ✓ 0%")  # the question was about k = 1
    visitor.open(visitor.link)
    visitor.sees("what share of these points")
    assert "k=1&" in visitor.link
    click(visitor, "ArrowLeft")
    is_at(visitor, "the-idea")


def test_a_lesson_can_hide_its_answer(visit):
    visitor = visit("/lessons?lesson=Scale&guess=true&scaling=Standardised")
    expect(visitor.page.get_by_text("Accuracy:")).to_be_hidden()
    visitor.press("Reveal")
    visitor.sees("✓ 10%")  # each of 13 standardised columns makes 7.7%
    expect(visitor.page.get_by_text("Accuracy:")).to_be_visible()


def test_a_lecturers_own_tour_with_missing_data_and_a_mistake(visit, tmp_path):
    (tmp_path / "tour.toml").write_text(OWN_TOUR)
    folders = {"KNN_COURSE_DIR": str(tmp_path), "KNN_DATA_DIR": str(tmp_path / ".data")}
    with serve(mirrored("gone"), folders) as server:
        visitor = visit("/?k=5", server)
        visitor.press("Give the lecture")
        for words in ("CIFAR-10 is not on this", "room cannot reach", "tour.toml, line 10"):
            visitor.sees(words)
        visitor.press("Start")
        visitor.sees("Download CIFAR-10")
        visitor.press("Skip")
        visitor.sees("tour.toml, line 10: no page has this address")
        visitor.press("Next")
        visitor.sees("Birds <b>")
        visitor.pick("Features", "Standardised")
        visitor.sees("· Standardised ·")


@pytest.fixture(scope="module")
def reader(browser, server):
    """Each address that it opens is a new session, and its cache saves time."""
    return Visitor(browser, server)


@pytest.mark.parametrize("path, words", RELEASED)
def test_a_released_link(reader, dataset, path, words):
    if "CIFAR-10" in path:
        dataset("cifar10")
    reader.open(path)
    reader.sees(words)
    assert not reader.page.get_by_test_id("stToast").count()  # about a value that does not apply


def test_the_bare_address_names_each_pages_own_data_until_one_is_chosen(visit):
    visitor = visit("/")
    visitor.sees("✓ right")
    for title, dataset in [("Predict", "Penguins"), ("Explore", "MNIST+sample")]:
        visitor.go(title)
        expect(visitor.page).to_have_url(re.compile(re.escape(f"dataset={dataset}")))
    visitor.pick("Dataset", "Wine")
    visitor.go("Predict")
    visitor.sees("Wine · ")
