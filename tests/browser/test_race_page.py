"""The Race page: its code, its result, the ways in which a race ends, and the matrix."""

import re

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from knn_core import Experiment, load_dataset
from tests.driver import serve

LONG = "/race?size=Full"
UNDER_WAY = re.compile(r"Racing….*Two loops [\d.]+ m?s")


def click(visitor, name):
    """Unlike `press`, it does not wait for the page to come to rest."""
    visitor.main.get_by_role("button", name=name).click()


def racers(server):
    children = psutil.Process(server.pid).children()
    return [child for child in children if "race_process" in " ".join(child.cmdline())]


def test_a_result_follows_k_and_belongs_to_its_rows(visit):
    visitor = visit("/race?train=200&test=50")
    visitor.sees("a @ b.T")
    visitor.press("Start the race")
    visitor.sees("All agree on the distances.")
    run = Experiment(load_dataset("optdigits").subsample(200, 50))
    assert visitor.main.inner_text().count(f"accuracy {run.score(5):.1%}") == 4
    visitor.slide("k", "End")
    assert visitor.main.inner_text().count(f"accuracy {run.score(200):.1%}") == 4
    visitor.pick("Dataset", "Wine")
    visitor.sees("Which loses?")
    expect(visitor.main).not_to_contain_text("accuracy")


def test_visitors_share_a_race_and_each_way_of_ending_it_says_so(visit, server):
    first, second = visit(LONG), visit(LONG)
    for visitor in (first, second):
        click(visitor, "Start the race")
    second.sees(UNDER_WAY)
    second.sees("2 visitors are watching")
    [racer] = racers(server)

    click(first, "Stop")
    first.sees(re.compile(r"The race was stopped\..*Which loses"))
    assert racer.is_running()
    racer.kill()
    second.sees("The race ended early")

    click(second, "Start the race")
    second.sees(UNDER_WAY)
    [racer] = racers(server)
    second.page.get_by_test_id("stStatusWidget").get_by_role("button", name="Stop").click()
    expect(second.main.get_by_text("The race was stopped.")).to_be_visible()
    expect(second.main.get_by_role("button", name="Start the race")).to_be_enabled()
    assert not psutil.wait_procs([racer], timeout=20)[1]


def test_a_click_on_the_matrix_shows_its_pair(visit):
    visitor = visit("/race?part=Distance+matrix")
    visitor.click_chart("matrix", 30.5 / 120, 1 - 10.5 / 60)
    data = load_dataset("optdigits")
    distance = np.linalg.norm(data.X_test[10].astype(float) - data.X_train[30])
    for step in (lambda: None, lambda: visitor.press("Sort by label")):
        step()
        expect(visitor.main.get_by_alt_text("Training 30")).to_be_visible()
        shown = re.search(r"Distance ([\d.]+)", visitor.main.locator(".readout").inner_text())
        assert float(shown[1]) == pytest.approx(distance, abs=0.01)


def test_the_matrix_of_a_table_shows_its_own_columns(visit):
    visit("/race?part=Distance+matrix&dataset=Penguins").sees(re.compile(r"island[A-Z].*year200"))


def test_a_course_can_hide_the_code(visit):
    with serve(env={"KNN_HIDE_CODE": "1"}) as server:
        visitor = visit("/race", server)
        visitor.sees("All distances at once.")
        expect(visitor.main).not_to_contain_text("np.")
