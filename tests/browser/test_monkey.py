"""Controls in a seeded random order, and mangled addresses. Neither may show a traceback.

KNN_MONKEY_SEEDS=50 makes a longer run of it.
"""

import os
import random
import re
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from playwright.sync_api import Error as NotClickable

from knn_ui.frame import PAGES
from knn_ui.sidebar import TITLES

SEEDS = range(int(os.environ.get("KNN_MONKEY_SEEDS", 2)))
PARAMETERS = """dataset train test rows seed features components metric weights k cv compare
training view cell item point size prepare task shape classes points noise click x y lesson scaling
columns dimensions images shuffle row across up"""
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


def mangled(chance):
    values = {name: chance.choice(NONSENSE) for name in chance.sample(PARAMETERS.split(), 18)}
    return urlencode(values | chance.choice(SENSE))


def act(visitor, chance):
    page = visitor.page
    kind, selector = chance.choice(
        [
            ("click", "[data-testid=stTopNavLink]"),
            ("click", "[role=radio], button.card, .stButton button, .stCheckbox label"),
            ("click", "[role=radio], .nsewdrag"),
            ("type", "input[type=number]"),
            ("slide", "input[type=range]"),
            ("pick", "[role=combobox]"),
        ]
    )
    if not (found := page.locator(selector).filter(visible=True).all()):
        return
    control = chance.choice(found)
    if kind == "type":
        control.fill(control.get_attribute(chance.choice(["min", "min", "max"])), timeout=2000)
        control.press("Enter", timeout=2000)
    elif kind == "slide":
        control.press(chance.choice(["Home", "End", "ArrowRight"]), timeout=2000)
    else:
        control.click(force=True, timeout=2000)
    if kind == "pick":
        options = page.get_by_role("option")
        options.first.wait_for(timeout=2000)
        chance.choice(options.all()).click(timeout=2000)


def check_the_figures_are_current(visitor):
    """What the page says it shows is what the controls say."""
    page, shown = visitor.page, visitor.main.inner_text()
    if sizes := re.search(r"(?m)^([^·\n]+) · ([\d,]+) training / ([\d,]+) test", shown):
        title, *numbers = sizes.groups()
        if not title.startswith("Ran on"):
            assert title.endswith(page.get_by_role("combobox", name="Dataset").input_value())
            boxes = (page.get_by_label(f"{rows} rows", exact=True) for rows in ("Training", "Test"))
            assert [box.input_value() for box in boxes] == [n.replace(",", "") for n in numbers]
            assert any(title.endswith(known) for known in TITLES.values())
    if k := re.search(r"(?m)^k = (\d+):", shown):
        assert visitor.slider("k,").get_attribute("aria-valuetext") == k[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use(visit, seed):
    chance, visitor = random.Random(seed), visit("/choose_k?train=200&test=50")
    for _ in range(25):
        with suppress(NotClickable):  # it went away while the last action took effect
            act(visitor, chance)
        if chance.random() < 0.7:
            visitor.settle()
            check_the_figures_are_current(visitor)
    visitor.settle()


@pytest.mark.parametrize("seed", SEEDS)
def test_mangled_addresses(visit, seed):
    chance, visitor = random.Random(seed), visit("/")
    for address, (_, _, question) in PAGES.items():
        visitor.open(f"/{address.removeprefix('home')}?{mangled(chance)}")
        visitor.sees(question)
        assert not visitor.page.get_by_test_id("stAlertContentError").count(), visitor.page.url
        check_the_figures_are_current(visitor)
