"""What a lecturer's server does for the room."""

import re
import sys
import time

import pytest
from playwright.sync_api import expect

from tests.driver import serve
from tests.proxy import Proxy

TABLE = "size,weight,kind\n" + "".join(f"{n % 7},{n * n},{'ab'[n < 20]}\n" for n in range(40))
OWN = "/choose_k?dataset=Your+own+data"
CONNECTED = "[data-test-connection-state=CONNECTED]"
# A server that forgets a session within a second, and on which Explore has a fault.
# It lets uploads expire when the course folder holds `.expire`, which it then removes.
PROGRAM = """
import os, pathlib
from knn_ui import launcher
from knn_ui.runtime import server, visitors
from knn_ui.views import explore
server.TIDY_SECONDS, visitors.RESULTS_SECONDS, tidy_up = 0.2, 0.2, visitors.tidy_up
def tidy_up_and_expire():
    asked = pathlib.Path(os.environ["KNN_COURSE_DIR"], ".expire")
    visitors.AWAY_SECONDS = 0 if asked.exists() else 1800
    dropped = tidy_up()
    if asked.exists() and not any(visitor.held for visitor in visitors.everyone()):
        asked.unlink()
    return dropped
visitors.tidy_up = tidy_up_and_expire
explore.Gallery.draw = lambda *_: open("/secret/path")
launcher.main()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def hall(browser, folder):
    (folder / "week 3.csv").write_text(TABLE)
    (folder / "course.toml").write_text('["week 3.csv"]\ntarget = "weight"\nregression = true')
    with serve([sys.executable, "-c", PROGRAM], {"KNN_COURSE_DIR": str(folder)}) as server:
        yield server


def test_a_course_file_is_in_the_picker_and_works_in_a_link(visit, hall):
    lecturer = visit("/mistakes", hall)
    lecturer.pick("Dataset", "week 3.csv")
    lecturer.sees(re.compile("RMSE.*True weight"))
    visit(lecturer.link, hall).sees(lecturer.main.locator(".lead b").first.inner_text())


def test_a_fault_shows_a_plain_message(visit, hall):
    visitor = visit(None, hall)
    visitor.page.goto(f"{hall.url}/explore")
    visitor.sees("Something went wrong on our side")
    assert not re.search("secret|Traceback|Error", visitor.main.inner_text())


def test_an_upload_outlasts_its_session_and_the_page_says_when_it_has_gone(visit, hall, folder):
    def lock_the_phone(expires):
        proxy.cut()
        expect(visitor.page.locator(CONNECTED)).to_have_count(0)
        time.sleep(1)  # the session ends
        if expires:
            (asked := folder / ".expire").touch()
            for _ in range(600):
                time.sleep(0.1 if asked.exists() else 0)
        proxy.mend()
        expect(visitor.page.locator(CONNECTED)).to_have_count(1)

    with Proxy(hall.url) as proxy:
        visitor = visit(OWN, hall._replace(url=proxy.url))
        visitor.upload("mine.csv", TABLE.encode())
        visitor.sees("mine.csv · 30 training")
        visitor.page.reload()
        visitor.sees("mine.csv · 30 training")
        lock_the_phone(expires=False)
        visitor.settle()
        visitor.press("L1")
        visitor.sees(re.compile("mine.csv · 30 training.*L1"))
        assert "mine" not in visit(OWN, hall).main.inner_text()
        lock_the_phone(expires=True)
        expect(visitor.page.get_by_text("no longer on the server")).to_be_visible()
