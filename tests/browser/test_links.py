"""The address and the screen agree: across pages, history, reloads and restarts."""

import re

import pytest
from playwright.sync_api import expect

from tests.driver import serve
from tests.proxy import Proxy


def test_settings_survive_pages_a_reload_and_a_new_browser(visit):
    visitor = visit("/?k=5")
    visitor.pick("Dataset", "MNIST sample")
    visitor.type("Training rows", 300)
    visitor.press("Random")
    visitor.type("Seed", 4)
    visitor.press("L1")
    visitor.pick("Features", "PCA")
    visitor.slide("k", "ArrowRight", 2)
    visitor.go("Explore")
    visitor.page.reload()
    visitor.settle()
    visitor.go("Choose k")
    choice = "MNIST sample · 300 training / 500 test, seed 4 · PCA (30) · L1"
    visitor.sees(choice)
    readout = visitor.main.locator(".readout").inner_text()
    assert readout.startswith("k = 7:")
    visit(visitor.link).sees(re.compile(f"{re.escape(readout)}.*{re.escape(choice)}"))


def test_back_takes_one_press_a_page_and_shows_what_was_seen(visit):
    visitor = visit("/?k=5")
    entries = visitor.page.evaluate("history.length")
    visitor.go("Choose k")
    visitor.type("Training rows", 400)
    visitor.press("Use all 3,823 / 1,797")
    visitor.pick("Dataset", "Wine")
    visitor.slide("k", "ArrowRight", 4)
    visitor.go("Mistakes")
    visitor.type("Training rows", 50)
    visitor.press("L1")
    assert visitor.page.evaluate("history.length") == entries + 2
    for step, words in [
        ("go_back", "How many neighbours.*k = 9:.*Wine · 125 training.*L2"),
        ("go_back", "What does kNN do.*Its 5 nearest.*Optdigits · 3,823 training"),
        ("go_forward", "k = 9:.*Wine · 125 training.*L2"),
        ("go_forward", "Where does it go wrong.*k = 9.*50 training.*L1"),
    ]:
        getattr(visitor.page, step)()
        visitor.sees(re.compile(words))
        visitor.settle()
    expect(visitor.page.get_by_label("Training rows", exact=True)).to_have_value("50")


def test_the_link_and_the_boxes_hold_what_is_used(visit):
    visitor = visit("/choose_k?k=80&features=PCA&components=30&cv=10+folds")
    box = visitor.page.get_by_label("Training rows", exact=True)
    visitor.type("Training rows", 8)
    visitor.sees(re.compile(r"k = 8:.*PCA \(4\)"))
    expect(visitor.page.get_by_text("10 folds need 10 training rows")).to_be_visible()
    assert {"k=8", "components=4", "cv=Off"} <= set(re.split("[?&]", visitor.link))
    for _ in range(2):
        visitor.type("Training rows", 20000)
        expect(box).to_have_value("3823")
    visitor.press("Leave one out")
    expect(visitor.page.get_by_text("would fit these features 3,823 times")).to_be_visible()
    assert "cv=10+folds" in visitor.link
    visitor.pick("Dataset", "Wine")
    visitor.sees("Wine · 125 training / 53 test, first rows · Standardised")
    expect(box).to_have_value("125")


def test_another_dataset_forgets_what_was_picked(visit):
    visitor = visit("/mistakes?cell=6&item=2")
    visitor.sees("0 × 0 taken for 6")
    visitor.pick("Dataset", "MNIST sample")
    assert "cell" not in visitor.link
    expect(visitor.main).not_to_contain_text("0 × 0")


def test_a_link_takes_the_manuals_names_and_owns_up_to_unknown_ones(visit):
    visitor = visit("/choose_k?dataset=mnist-sample&metric=l1&weights=distance&features=nonsense")
    visitor.sees("MNIST sample · 4,500 training / 500 test, first rows · Raw values · L1 · 1/d")
    expect(visitor.page.get_by_text("features “nonsense” does not apply")).to_be_visible()


def test_visitors_do_not_see_each_others_choice(visit):
    first, second = visit("/choose_k"), visit("/choose_k")
    first.type("Training rows", 100)
    second.slide("k", "Home")
    second.sees("k = 1: 1761 / 1797")
    first.sees(re.compile("k = 5:.*100 training"))


@pytest.fixture
def proxy(server):
    with Proxy(server.url) as proxy:
        yield proxy


def test_k_moves_without_a_connection_and_the_server_catches_up(visit, server, proxy):
    visitor = visit("/mistakes", server._replace(url=proxy.url))
    proxy.cut()
    expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    visitor.slider("k").press("Home")
    visitor.sees("1761 / 1797")
    assert "k=1" in visitor.link
    proxy.mend()
    expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(1)
    visitor.settle()
    rows = visitor.download("Predictions").splitlines()[1:]
    assert sum(row.split(",")[1] == row.split(",")[2] for row in rows) == 1761


def test_the_page_works_again_after_a_restart(visit):
    with serve() as first:
        visitor = visit("/choose_k?dataset=Wine", first)
        visitor.press("L1")
    expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    with serve(port=int(first.url.rpartition(":")[2])):
        expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(1)
        visitor.settle()
        assert "Wine · 125 training / 53 test, first rows · Standardised · L1" in visitor.download(
            "CSV"
        )
        visitor.press("1/d")
        visitor.slide("k", "ArrowRight")
        visitor.sees(re.compile("k = 6:.*Wine.*L1 · 1/d"))
