"""The Lessons page."""

import re

from knn_core import Experiment, load_dataset

LESSONS = {
    "Scale": "Accuracy: 72.5%",
    "Irrelevant features": re.compile(r"All columns: [78]\d.* after selection: 9\d"),
    "Curse of dimensionality": f"the box spans {0.01 ** (1 / 100):.1%}",
    "Indexes": "the same neighbours",
    "Fewer rows": re.compile(r"[56]% of the rows keep 9[78]"),
    "Pixel distance": "None: all three are at L2 distance",
    "Changing all data": re.compile(r"30 of 30 by L2, [12]?\d of 30 by L1"),
    "More data": "from 1,911 to 3,823",
}


def test_each_lesson_asks_a_question_and_answers_it_on_one_screen(visit):
    visitor = visit("/lessons")
    for title, words in LESSONS.items():
        visitor.press(title)
        visitor.sees(words)
        assert visitor.main.locator(".stage > p").first.inner_text().strip().endswith("?")
        for box in (visitor.main, visitor.main.locator(".stage")):
            assert box.evaluate("box => box.scrollHeight - box.clientHeight") <= 1, title
    visitor.slide("k", "Home")
    visitor.sees(f"to {Experiment(load_dataset('optdigits')).score(1):.1%}.")


def test_released_links_and_the_controls(visit):
    visitor = visit("/lessons?lesson=Irrelevant+features&columns=1000&scaling=Standardised")
    visitor.sees(re.compile(r"All columns: [45]\d"))
    visitor.main.get_by_role("slider").press("Home")
    visitor.sees("All columns: 95.0% · after selection: 95.0%")
    visitor.press("Scale")
    visitor.sees("Accuracy: 95.0%")


def test_a_table_has_no_pixels(visit):
    visitor = visit("/lessons?lesson=Pixel+distance&dataset=Wine&norm=L1")
    visitor.sees(re.compile("so it uses MNIST.*all three are at L1 distance"))
