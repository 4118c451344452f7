"""The sidebar's choice: in the URL, across pages and datasets, and before a download."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import mirrored
from tests.driver import serve


def test_the_choice_survives_pages_reloads_and_a_new_browser(visit):
    visitor = visit("/")
    visitor.pick("Dataset", "MNIST sample")
    visitor.type("Training rows", 300)
    visitor.press("Random")
    visitor.type("Seed", 4)
    visitor.press("L1")
    visitor.pick("Features", "PCA")
    visitor.slide("k,", "ArrowRight", 2)
    for title in ("Explore", "Lessons", "Choose k"):
        visitor.go(title)
    choice = "MNIST sample · 300 training / 500 test, seed 4 · PCA (30) · L1"
    visitor.sees(choice)
    readout = visitor.main.locator(".readout").inner_text()
    assert readout.startswith("k = 7:")
    other = visit(visitor.page.url.removeprefix(visitor.url))
    other.sees(choice)
    other.sees(readout)


def test_back_and_forward(visit):
    visitor = visit("/choose_k?train=400&k=9")
    visitor.go("Mistakes")
    visitor.type("Training rows", 50)
    visitor.press("L1")
    visitor.page.go_back()
    visitor.sees(re.compile("k = 9:.*400 training.*L2"))
    visitor.page.go_forward()
    visitor.sees(re.compile("Where does it go wrong.*50 training.*L1"))


def test_no_impossible_size_or_k_is_left(visit):
    visitor = visit("/choose_k?k=80&features=Deskewed")
    visitor.type("Training rows", 20)
    visitor.sees("k = 20:")
    expect(visitor.page).to_have_url(re.compile(r"k=20\b"))
    visitor.pick("Dataset", "Wine")
    visitor.sees(re.compile("k = 20:.*Wine · 125 training / 53 test, first rows · Standardised"))
    visitor.pick("Dataset", "Optdigits")
    visitor.sees("Optdigits · 3,823 training / 1,797 test, first rows · Raw values")


def test_visitors_do_not_see_each_others_choice(visit):
    first, second = visit("/choose_k"), visit("/choose_k")
    first.type("Training rows", 100)
    second.slide("k,", "Home")
    second.sees("k = 1: 1761 / 1797")
    first.sees(re.compile("k = 5:.*100 training"))


def test_a_download_goes_on_when_its_page_is_left(visit, tmp_path):
    with serve(mirrored("slow"), {"KNN_DATA_DIR": str(tmp_path)}) as server:
        visitor = visit("/?dataset=CIFAR-10", server)
        visitor.page.get_by_role("button", name="Download CIFAR-10 (1 MB)").click()
        visitor.sees("Downloading CIFAR-10")
        visitor.go("Choose k")
        visitor.sees("CIFAR-10 · 20 training / 4 test")
    assert [path.name for path in tmp_path.iterdir()] == ["cifar-10-python.tar.gz"]


def test_a_failed_download_says_which_file_to_put_where(visit, tmp_path):
    with serve(mirrored("html"), {"KNN_DATA_DIR": str(tmp_path)}) as server:
        visitor = visit("/explore?dataset=CIFAR-10", server)
        visitor.press("Download CIFAR-10 (1 MB)")
        visitor.sees("wrong checksum")
        visitor.sees(str(tmp_path / "cifar-10-python.tar.gz"))
        expect(visitor.page.get_by_role("button", name="Download CIFAR-10")).to_be_enabled()
    assert not list(tmp_path.iterdir())
