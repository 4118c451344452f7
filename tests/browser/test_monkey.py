"""Controls in a seeded random order. After each, a copy of the tab must show the same screen.

KNN_MONKEY_SEEDS=50 makes a longer run of it.
"""

import os
import random
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from playwright.sync_api import Error as NotClickable
from playwright.sync_api import expect

from knn_ui.frame import PAGES
from tests.browser.test_state import CONNECTED, table
from tests.proxy import Proxy

SEEDS = range(int(os.environ.get("KNN_MONKEY_SEEDS", 1)))
ACTIONS = 12
PARAMETERS = """dataset train test rows seed features components metric weights k cv compare score
threshold training view cell item point test_row training_row size prepare task shape classes
points noise click x y p
lesson scaling columns dimensions images shuffle row across up present sentence"""
NONSENSE = [
    "",
    "0",
    "-1",
    "1",
    "5",
    "99999999999",
    "1.5",
    "nan",
    "inf",
    "1e400",
    "<b>",
    "猫",
    "PCA",
]
SENSE = [
    {"dataset": "Wine"},
    {"dataset": "MNIST sample", "features": "HOG", "train": 5, "test": 1},
    {"rows": "Random", "features": "PCA", "train": 6, "cv": "Leave one out"},
    {"view": "Map", "train": 5, "task": "A curve", "lesson": "Indexes"},
    {},
]
SHOWN = """() => ({
    words: [...document.querySelectorAll('h1, .scene')].map(part => part.innerText),
    controls: [...document.querySelectorAll('input:not([type=file]), [role=radio]')]
        .map(control => [control.value, control.checked, control.ariaChecked]),
})"""
# Left out: what downloads, starts a race, or shows times measured just now.
AVOIDED = ("CIFAR", "Fashion", "Your own", "DINO", "MiniLM", "Indexes", "Camera")


def act(visitor, proxy, chance):
    """Says whether there was anything to do."""
    page = visitor.page
    kind, selector = chance.choice(
        [
            ("click", "[data-testid=stTopNavLink]"),
            ("click", "[role=radio], .stCheckbox label"),
            ("click", "[role=radio], .stage [data-set]"),
            ("type", "input[type=number]"),
            ("slide", "input[type=range]"),
            ("pick", "[role=combobox]"),
            ("history", "h1"),
            ("upload", "h1"),
            ("cut", "input[type=range]"),
        ]
    )
    if not (control := any_of(page.locator(selector).filter(visible=True), chance)):
        return False
    if kind == "history":
        if page.evaluate("navigation.canGoBack") and chance.random() < 0.7:
            page.go_back()
        else:
            page.reload()
    elif kind == "upload":
        page.goto(f"{visitor.url}/explore?dataset=own")
        visitor.settle()
        if not page.locator("input[type=file]").count():
            page.get_by_test_id("stPopoverButton").filter(has_text=".csv").click(timeout=2000)
        rows = chance.choice([40, 80, 120])
        visitor.upload(f"{rows} rows.csv", table(rows))
        visitor.sees(f"{rows} rows.csv · {rows * 3 // 4} training")
    elif kind == "cut":
        proxy.cut()
        expect(page.locator(CONNECTED)).to_have_count(0)
        try:
            control.press("End", timeout=2000)
        finally:
            proxy.mend()
            expect(page.locator(CONNECTED)).to_have_count(1)
    elif kind == "type":
        control.fill(str(chance.choice([0, 1, 7, 40, 300])), timeout=2000)
        control.press("Enter", timeout=2000)
    elif kind == "slide":
        control.press(chance.choice(["Home", "End", "ArrowRight", "PageUp"]), timeout=2000)
    else:
        control.click(force=True, timeout=2000)
    if kind == "pick":
        page.get_by_role("option").first.wait_for(timeout=2000)
        any_of(page.get_by_role("option"), chance).click(timeout=2000)
    return True


def any_of(found, chance):
    texts = enumerate(found.all_text_contents())
    allowed = [i for i, text in texts if text != "MNIST" and not any(w in text for w in AVOIDED)]
    return found.nth(chance.choice(allowed)) if allowed else None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_copy_of_the_tab_shows_the_same(visit, server, seed):
    chance, other, done = random.Random(seed), visit(None), 0
    with Proxy(server.url, delay=0.03) as proxy:  # so that actions overtake their answers
        visitor = visit("/choose_k?train=200&test=50", server._replace(url=proxy.url))
        other.open("/explore")
        for _ in range(ACTIONS):
            for _ in range(chance.choice([1, 1, 2])):  # at times without waiting in between
                with suppress(NotClickable):  # it went away while the last action took effect
                    done += act(visitor, proxy, chance)
            visitor.page.keyboard.press("Escape")
            stored = visitor.settle().evaluate("({...sessionStorage})")
            other.page.evaluate("stored => Object.assign(sessionStorage, stored)", stored)
            other.open(visitor.link)  # each address that it opens is a new session
            assert visitor.settle().evaluate(SHOWN) == other.page.evaluate(SHOWN), visitor.link
    assert done >= ACTIONS * 2 // 3


@pytest.mark.parametrize("seed", SEEDS)
def test_mangled_addresses(visit, seed):
    chance, visitor = random.Random(seed), visit(None)
    for address, (_, question) in PAGES.items():
        values = {name: chance.choice(NONSENSE) for name in chance.sample(PARAMETERS.split(), 20)}
        visitor.open(f"/{address.removeprefix('home')}?{urlencode(values | chance.choice(SENSE))}")
        visitor.sees(question)
        assert not visitor.page.get_by_test_id("stAlertContentError").count(), visitor.link
