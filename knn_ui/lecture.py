"""The lecture's steps, from `tour.toml`. docs/lecture.md describes the file.

Each step is read by itself, so that a mistake spoils only the step that it is in.
"""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from knn_core.data import catalog, course
from knn_core.errors import InputError
from knn_core.features.extractors import MODELS

FILE = "tour.toml"
BUILT_IN = Path(__file__).with_name(FILE)
WHOLE = "whole"  # the tour that every step belongs to
TEXTS = ("title", "link", "say", "control", "ask", "answer", "then")
LISTS = ("tours", "needs", "choices")
MOST_CHOICES = 6  # as many as a phone shows at once
TOUR_SETTINGS = ("tour", "step", "present")  # a copied address may hold them
NUMBER = re.compile(r"-?\d[\d,]*\.?\d*")
FACT = re.compile(r"\{(.*?)\}")


@dataclass(frozen=True)
class Step:
    line: int  # where it starts in the file
    title: str
    link: str = "/"
    say: str = ""
    control: str = ""  # the link's name for the one setting that is at hand
    tours: Sequence[str] = ()  # the shorter tours that it is part of
    needs: Sequence[str] = ()  # downloads that its link does not name
    ask: str = ""
    choices: Sequence[str] = ()
    answer: str = ""  # the name of one of the view's `facts`
    then: str = ""  # what is said once the answer is out, with {facts} in it
    mistake: str = ""

    @property
    def name(self) -> str:
        """What a link calls it."""
        return "-".join(re.findall(r"\w+", self.title.lower())) or f"line-{self.line}"

    @property
    def page(self) -> str:
        return urlsplit(self.link).path.strip("/") or "home"

    @property
    def settings(self) -> dict[str, str]:
        pairs = parse_qsl(urlsplit(self.link).query)
        return {name: value for name, value in pairs if name not in TOUR_SETTINGS}

    @property
    def downloads(self) -> list[str]:
        """The datasets and models that it uses, by the names that `knn-dashboard fetch` knows."""
        named = [self.settings.get(setting, "") for setting in ("dataset", "features")]
        wanted = {name.casefold() for name in [*named, *self.needs]}
        titles = {name: one.title for name, one in catalog.DATASETS.items() if one.files}
        titles |= {name: one.model.title for name, one in MODELS.items()}
        return [name for name, title in titles.items() if wanted & {name, title.casefold()}]

    def right_choice(self, facts: Mapping[str, str]) -> int:
        """The choice that is the view's answer or, among numbers, the one that is nearest to it."""
        truth = self._fact(self.answer, facts)
        spellings = [choice.casefold() for choice in self.choices]
        if truth.casefold() in spellings:
            return spellings.index(truth.casefold())
        numbers = [NUMBER.search(text) for text in (truth, *self.choices)]
        if not all(numbers):
            raise _mistake(self.line, f"the answer is “{truth}”. Add it to this step’s choices")
        wanted, *offered = (float(found[0].replace(",", "")) for found in numbers if found)
        gaps = [abs(number - wanted) for number in offered]
        return gaps.index(min(gaps))

    def conclusion(self, facts: Mapping[str, str]) -> str:
        """`then`, with the view's own numbers."""
        return FACT.sub(
            lambda found: self._fact(found[1], facts), self.then or f"{{{self.answer}}}"
        )

    def _fact(self, name: str, facts: Mapping[str, str]) -> str:
        if name not in facts:
            remedy = f"Use: {', '.join(facts)}" if facts else "It cannot answer a question"
            raise _mistake(self.line, f"this step’s view has no fact called “{name}”. {remedy}")
        return facts[name]


def steps(pages: Collection[str]) -> list[Step]:
    """The course folder's lecture, or else the built-in one. `pages` are addresses."""
    folder = course.course_dir()
    path = folder / FILE if folder and (folder / FILE).is_file() else BUILT_IN
    return read(path.read_text("utf-8-sig", errors="replace"), tuple(pages))


@lru_cache(maxsize=4)  # it is asked for on every click of a tour
def read(text: str, pages: tuple[str, ...]) -> list[Step]:
    """At least one step. One that cannot be used holds only its `mistake`."""
    found: list[Step] = []
    line = 1
    for part in re.split(r"(?m)^(?=[ \t]*\[+\s*steps?\b)", text):
        try:
            if step := _step(part, line, pages):
                if any(step.name == earlier.name for earlier in found):
                    raise _mistake(line, f"an earlier step is called “{step.title}”. Rename one")
                found.append(step)
        except InputError as error:
            found.append(Step(line, f"Line {line}", mistake=str(error)))
        line += part.count("\n")
    return found or [Step(1, "Line 1", mistake=str(_mistake(1, "it has no [[step]]. Add one")))]


def tour(every: Sequence[Step], name: str) -> list[Step]:
    """The steps of one tour. Any name that no step has gives them all."""
    return [step for step in every if name in step.tours] or list(every)


def tour_names(every: Sequence[Step]) -> list[str]:
    """The shortest first."""
    names = dict.fromkeys(name for step in every for name in step.tours)
    return [*sorted(names, key=lambda name: len(tour(every, name))), WHOLE]


def _step(part: str, line: int, pages: tuple[str, ...]) -> Step | None:
    """None for the comments at the top."""
    try:
        content = tomllib.loads("\n" * (line - 1) + part)
    except tomllib.TOMLDecodeError as error:
        last = line + part.rstrip().count("\n")
        raise _mistake(min(error.lineno, last), f"{error.msg}. Correct it") from None
    if not content:
        return None

    def line_of(key: str) -> int:
        found = re.search(rf"(?m)^[ \t\[]*{re.escape(key)}\b", part)
        return line + (part.count("\n", 0, found.start()) if found else 0)

    if list(content) != ["step"] or not isinstance(content["step"], list):
        raise _mistake(line_of(list(content)[-1]), "each step starts with [[step]]. Correct it")
    fields = content["step"][0] if content["step"] else {}
    if fault := _fault(fields, pages):
        raise _mistake(line_of(fault[0]), fault[1])
    step = Step(line, **fields)
    return replace(step, choices=[str(choice) for choice in step.choices])


def _fault(fields: dict[str, Any], pages: tuple[str, ...]) -> tuple[str, str] | None:
    """The first key of a step that is wrong, and why."""
    for key, value in fields.items():
        if key not in (*TEXTS, *LISTS):
            return key, f"a step has no “{key}”. Use: {', '.join((*TEXTS, *LISTS))}"
        if key in TEXTS and not isinstance(value, str):
            return key, f'{key} is a text. Write {key} = "…"'
        kinds = (str, int, float) if key == "choices" else (str,)
        if key in LISTS and not (isinstance(value, list) and all(type(v) in kinds for v in value)):
            return key, f'{key} is a list of texts. Write {key} = ["…", "…"]'
    question = ("ask", "choices", "answer")
    required = ["title", "link", *(question if fields.keys() & {*question, "then"} else ())]
    if missing := [key for key in required if not fields.get(key)]:
        return "step", f"this step lacks “{missing[0]}”. Add it"
    if "ask" in fields and not 2 <= len(fields["choices"]) <= MOST_CHOICES:
        return "choices", f"a question has 2 to {MOST_CHOICES} choices. Change their number"
    if unknown := set(fields.get("needs", ())) - {*catalog.DATASETS, *MODELS}:
        return "needs", f"“{min(unknown)}” is nothing to fetch. Use a dataset’s or a model’s name"
    try:
        is_page = Step(0, "", fields["link"]).page in pages
    except ValueError:  # not an address at all
        is_page = False
    return None if is_page else ("link", "no page has this address. Copy it from the browser")


def _mistake(line: int, words: str) -> InputError:
    return InputError(f"{FILE}, line {line}: {words}.")
