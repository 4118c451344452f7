"""The lecture's file: what it may hold, and what a mistake in it says."""

import pytest

from knn_core.errors import InputError
from knn_ui import lecture
from knn_ui.frame import PAGES
from knn_ui.lecture import Step

GOOD = '[[step]]\ntitle = "{}"\nlink = "http://localhost:8501/choose_k?k=3&present=true"\n'
QUESTION = 'title = "x"\nlink = "/"\nask = "?"\nanswer = "score"\n'


def read(text):
    return lecture.read(text, tuple(PAGES))


def test_the_built_in_lecture_has_no_mistake_and_its_shortest_tour_needs_no_download():
    steps = lecture.steps(PAGES)
    assert [step.mistake for step in steps if step.mistake] == []
    assert lecture.tour_names(steps) == ["10 minutes", "20 minutes", "whole"]
    assert not any(step.downloads for step in lecture.tour(steps, "10 minutes"))
    assert {"cifar10", "dinov2"} <= {name for step in steps for name in step.downloads}


def test_a_copied_address_is_a_link():
    [step] = read("# A comment\n\n" + GOOD.format("Größe, at last!"))
    assert (step.name, step.page, step.settings) == ("größe-at-last", "choose_k", {"k": "3"})


@pytest.mark.parametrize(
    "body, line, words",
    [
        ('title = "x"\nlink = /digit\n', 6, "Invalid value"),
        ('title = "x"\nsay = """never closed\n', 6, "Unterminated"),
        ('title = "x"\nlink = "/chose_k"\n', 6, "no page has this address"),
        ('title = "x"\nlink = "http://[/"\n', 6, "no page has this address"),
        ('title = "x"\nlink = "/"\nsays = "y"\n', 7, "a step has no “says”"),
        ('title = "x"\nlink = "/"\ntours = "short"\n', 7, "tours is a list"),
        ('title = 3\nlink = "/"\n', 5, "title is a text"),
        ('title = "x"\nlink = "/"\nneeds = ["dino"]\n', 7, "“dino” is nothing to fetch"),
        ('title = "x"\n', 4, "lacks “link”"),
        (QUESTION, 4, "lacks “choices”"),
        (QUESTION + 'choices = ["one"]\n', 9, "2 to 6 choices"),
        ('title = "First"\nlink = "/"\n', 4, "an earlier step is called “First”"),
        ('title = "x"\nlink = "/"\n[[stpe]]\ntitle = "y"\n', 7, "starts with [[step]]"),
    ],
)
def test_a_mistake_names_its_line_and_spoils_one_step(body, line, words):
    first, broken, last = read(f"{GOOD.format('First')}[[step]]\n{body}{GOOD.format('Last')}")
    assert broken.mistake.startswith(f"tour.toml, line {line}: ") and words in broken.mistake
    assert (first.title, first.mistake, last.title, last.mistake) == ("First", "", "Last", "")


def test_the_course_folder_replaces_the_lecture(tmp_path, monkeypatch):
    monkeypatch.setenv("KNN_COURSE_DIR", str(tmp_path))
    assert len(lecture.steps(PAGES)) > 1
    (tmp_path / "tour.toml").write_text(GOOD.format("Mine"), "utf-8-sig", newline="\r\n")
    assert [step.title for step in lecture.steps(PAGES)] == ["Mine"]
    (tmp_path / "tour.toml").write_text("")
    assert "it has no [[step]]" in lecture.steps(PAGES)[0].mistake


@pytest.mark.parametrize(
    "choices, fact, right",
    [
        (["10%", "30%", "60%"], "27.8%", 1),
        (["10%", "30%", "60%"], "45.1%", 2),
        (["about 20", "about 2,000"], "1,500", 1),
        (["Adelie", "Gentoo"], "gentoo", 1),
    ],
)
def test_the_right_choice_is_the_fact_or_the_nearest_number(choices, fact, right):
    assert Step(1, "", choices=choices, answer="a").right_choice({"a": fact}) == right


def test_a_question_that_its_view_cannot_answer_names_its_line():
    step = Step(9, "", choices=["cat", "dog"], answer="prediction", then="{scor}")
    with pytest.raises(InputError, match="line 9: the answer is “frog”"):
        step.right_choice({"prediction": "frog"})
    with pytest.raises(InputError, match=r"line 9: .* no fact called “scor”\. Use: score"):
        step.conclusion({"score": "1%"})
