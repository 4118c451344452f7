"""No view has text that is cut off or overlaps: at three sizes, with long names, live and saved.

One page goes from view to view without a reload, which would take most of the time.
"""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from tests.browser.conftest import mirrored
from tests.driver import Visitor, serve

CHECKER = Path(__file__).with_name("faults_of_layout.js")
NAMES = ["airplane", "golden retriever", "sunflowers", "Pembroke Welsh corgi (red and white)"]
SIZES = [(390, 800), (1920, 1080), (1280, 720)]  # the menu is a row of links at the last
PHOTOS, TABLE = "dataset=photos.zip", "dataset=table.csv"
VIEWS = [
    ("Home", PHOTOS),
    ("Home", f"{PHOTOS}&k=30"),
    ("Home", f"{PHOTOS}&by_features=true&model=false"),
    ("Home", f"{TABLE}&k=30"),
    ("Explore", f"{PHOTOS}&images=10"),
    ("Explore", TABLE),
    ("Choose k", f"{TABLE}&compare=metric&training=true"),
    ("Mistakes", PHOTOS),
    ("Mistakes", f"{PHOTOS}&view=map&test_row=1"),
    ("Mistakes", f"{TABLE}&view=classes"),
    ("Mistakes", f"{PHOTOS}&view=suspects"),
    ("Race", f"{PHOTOS}&present=true"),
    ("Race", f"{PHOTOS}&part=matrix&i=0&j=1"),
    ("Digit", "dataset=optdigits"),
    ("Predict", TABLE),
    ("Playground", "task=table&table=table.csv"),
    ("Playground", "task=amounts"),
    ("Lessons", "lesson=scale"),
    ("Lessons", "lesson=irrelevant_features"),
    ("Lessons", "lesson=curse"),
    ("Lessons", f"lesson=pixels&{PHOTOS}"),
    ("Lessons", "lesson=changes"),
    ("Lessons", f"lesson=more_data&{TABLE}"),
    ("Lessons", f"lesson=fewer_rows&{TABLE}"),
]
FOLLOW = (
    "link => { history.replaceState({}, '', `?${link}`); dispatchEvent(new Event('popstate')) }"
)
ON_PAGE = "faultsOfLayout(document.querySelector('.stMain') ?? document.body)"


def write_course(folder):
    random = np.random.default_rng(0)
    labels = np.arange(80) % len(NAMES)
    with zipfile.ZipFile(folder / "photos.zip", "w") as photos:
        for number, label in enumerate(labels):
            pixels = random.integers(0, 200, (32, 32, 3), np.uint8) + np.uint8(4 * label)
            Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
            photos.writestr(f"{NAMES[label]}/{number}.png", file.getvalue())
    values = (random.normal(size=(80, 3)) + labels[:, None] / 2).round(2)
    table = pd.DataFrame(values, columns=["height", "weight", "length"])
    table.assign(label=np.array(NAMES)[labels]).to_csv(folder / "table.csv", index=False)


@pytest.fixture(scope="module")
def visitor(browser, tmp_path_factory):
    write_course(folder := tmp_path_factory.mktemp("course"))
    with serve(mirrored("gone"), {"KNN_COURSE_DIR": str(folder)}) as server:
        visitor = Visitor(browser, server)
        visitor.page.context.add_init_script(path=CHECKER)
        visitor.open(f"/?{PHOTOS}")
        yield visitor
        visitor.page.context.close()


def show(visitor, title, link):
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    if not visitor.page.title().startswith(title):
        visitor.go(title)
    visitor.page.evaluate(FOLLOW, link if "k=" in link else f"{link}&k=5")
    visitor.settle()
    assert not visitor.page.get_by_test_id("stToast").count()  # the link did not apply


def faults_at_each_size(page, settle):
    faults = {}
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        settle()
        faults[width] = page.evaluate(ON_PAGE)
    return faults


@pytest.mark.parametrize("title, link", VIEWS)
def test_a_view_and_its_picture(visitor, title, link):
    show(visitor, title, link)
    faults = faults_at_each_size(visitor.page, visitor.settle)
    visitor.save("Save as PNG")
    faults["PNG"] = visitor.page.evaluate("faultsOfSlide")
    assert not any(faults.values()), faults


def test_a_saved_page_stays_whole_and_true_when_k_moves(visitor, tmp_path):
    show(visitor, "Mistakes", f"{PHOTOS}&k=1")
    saved = visitor.save("Save as a web page").copy(tmp_path / "view.html")
    page = visitor.page.context.new_page()
    page.goto(saved.as_uri())
    page.locator(".marks").wait_for()
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    faults = faults_at_each_size(page, lambda: page.wait_for_timeout(300))
    assert not any(faults.values()), faults
    moves = set()
    for _ in range(15):
        page.get_by_role("slider").press("ArrowRight")
        said = page.locator(".lead .label").last.inner_text()
        has_left = said != page.locator(".verdict .label").inner_text()
        assert ("another cell" in page.locator(".chosen-row").inner_text()) == has_left
        moves.add(has_left)
    assert True in moves
    page.close()


def test_the_check_finds_both_kinds_of_fault(visitor):
    page = visitor.page.context.new_page()
    page.goto(
        "data:text/html,<p style='width:3em;overflow:hidden;white-space:nowrap'>sunflowers</p>"
        "<p>one</p><p style='margin-top:-2.1em'>two</p>"
    )
    assert page.evaluate(ON_PAGE) == ["cut off: sunflowers", "overlap: two / one"]
    page.close()
