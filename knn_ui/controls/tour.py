"""The tour on a page: its buttons, what a step says and asks, and the screen before the first step.

The link names the `tour` and the `step`. web/tour.js sends clicks and keys here as "tour" messages.
Whether the answer is out is not in the link, so whoever opens a step gets to guess.
"""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode, urljoin

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import StreamlitPage

from knn_core import kinds
from knn_core.data import catalog, download
from knn_core.errors import InputError
from knn_core.features.extractors import MODELS
from knn_core.knn.votes import USUAL_K
from knn_ui import lecture
from knn_ui.controls import polls, share, widgets
from knn_ui.controls.downloads import offer_download
from knn_ui.lecture import Step
from knn_ui.runtime import inbox, jobs, link
from knn_ui.views import wording
from knn_ui.views.template import Html, render
from knn_ui.views.view import View

CONTENTS = "Before you start"


class Reveal(NamedTuple):
    """A question whose answer is out. Its facts stay as they were, whatever is changed next."""

    step: Step
    guess: int | None
    facts: Mapping[str, str] | None = None  # until the page has made its view


_steps: ContextVar[list[Step]] = ContextVar("all of the lecture's steps")
_waiting: ContextVar[DeltaGenerator | None] = ContextVar("the place for an answer", default=None)


def begin(page: str, pages: Mapping[str, StreamlitPage]) -> Step | None:
    """Act on the tour's buttons, which may lead to another page. Gives the step on this page."""
    _steps.set(lecture.steps(pages))
    _waiting.set(None)
    widgets.at_hand.set(None)
    for _, action in inbox.take("tour"):
        _act(action, st.session_state.get("tour goes to", page))
    if link.has("step") and not _current():
        link.notice(wording.markdown(f"The tour has no step called “{link.text('step')[:40]}”."))
        _go(link.text("tour"), None)
    if (wanted := st.session_state.get("tour goes to", page)) != page:
        st.switch_page(pages[wanted])
    st.session_state.pop("tour goes to", None)
    step = _current()
    return step if step and step.page == page else None


def shows_contents(page: str) -> bool:
    return page == "home" and link.has("tour") and not link.has("step")


def draw(step: Step | None) -> None:
    """The tour's buttons and, unless the visitor has left its page by the menu, the step."""
    if not (current := _current()):
        return
    with st.container(key="tour", horizontal=True, vertical_alignment="center"):
        st.html(render(_buttons(current, step is not None)), width="content")
        if not step:
            return
        if step.mistake:
            raise InputError(step.mistake)
        words, control = st.container(key="tour_words"), st.container(key="tour_control")
    widgets.at_hand.set((step.control, control))
    if _asks(step) and not _reveal_of(step):
        link.settle(**step.settings)  # after a reload, the clues must again be the question's
    with words:
        if _asks(step):
            _ask(step)
        else:
            st.html(render(t'<p class="tour-says">{step.say}</p>'))


def offer() -> None:
    """For Home: the shortest tour for a student who is alone, and all of them for a lecturer."""
    if not link.has("step"):
        name = lecture.tour_names(_steps.get())[0]
        words = "Take the tour" if name == lecture.WHOLE else f"Take the tour · {name}"
        buttons = _button(words, f"start {name}", "first"), _button("Give the lecture", "contents")
        st.html(render(t'<div class="tour-offer">{buttons}</div>'), width="content")


def guess_first(lesson: str) -> None:
    """For the Lessons page: a switch that hides each lesson's answer behind the tour's question."""
    if link.has("step"):
        return
    asking = (step for step in _steps.get() if step.page == "lessons" and step.ask)
    spellings = {lesson.casefold(), lesson.casefold().replace(" ", "_")}
    step = next((s for s in asking if s.settings.get("lesson", "").casefold() in spellings), None)
    if step and widgets.toggle("Guess first", "guess"):
        st.session_state["lesson asks"] = step
    else:
        st.session_state.pop("lesson asks", None)


def lesson_question() -> None:
    """The place for what `guess_first` asks."""
    if not link.has("step") and (step := st.session_state.get("lesson asks")):
        with st.container(key="tour_words"):
            _ask(step)


def answer(view: View, k: int) -> None:
    """For `live.show`: if a question waits for its answer, this view gives it."""
    if (place := _waiting.get()) is not None:
        facts = jobs.compute(type(view).facts, view, k)
        st.session_state["reveal"] = reveal = st.session_state["reveal"]._replace(facts=facts)
        with place:
            _tell(reveal, facts)


# Moving about.


def _path() -> list[Step]:
    return lecture.tour(_steps.get(), link.text("tour"))


def _current() -> Step | None:
    return next((step for step in _path() if step.name == link.text("step")), None)


def _lacks_data(step: Step) -> bool:
    return not all(map(_is_here, step.downloads))


def _asks(step: Step) -> bool:
    """Without its data, the page offers the download instead."""
    return bool(step.ask) and not _lacks_data(step)


def _reveal_of(step: Step) -> Reveal | None:
    reveal = st.session_state.get("reveal")
    return reveal if reveal and reveal.step == step else None


def _act(action: str, page: str) -> None:
    """Next first gives a question's answer, and Back from another page returns to the step."""
    verb, _, rest = action.partition(" ")
    path, step, tour = _path(), _current(), link.text("tour", lecture.WHOLE)
    if verb == "start":
        _go(rest, lecture.tour(_steps.get(), rest)[0], present=True)
    elif verb == "open" or (verb == "next" and not step):
        _go(tour, next((one for one in path if one.name == rest), path[0]), present=True)
    elif verb == "contents":
        _go(tour, None)
    elif verb == "guess":
        _give_answer(step, int(rest) if rest.isdecimal() else None)
    elif verb == "leave" or not step:
        link.change(tour=None, step=None, present=None)
    elif verb == "back":
        at = path.index(step) - (step.page == page and not _reveal_of(step))
        _go(tour, path[at] if at >= 0 else None)
    elif verb == "next" and _asks(step) and step.page == page and not _reveal_of(step):
        _give_answer(step, None)
    elif step != path[-1]:
        _go(tour, path[path.index(step) + 1])
    elif verb == "finish":
        link.change(tour=None, step=None, present=None)


def _give_answer(step: Step | None, guess: int | None) -> None:
    if step:
        _go(link.text("tour"), step)  # the question is about the view as the step sets it
    if asked := step or st.session_state.get("lesson asks"):
        st.session_state["reveal"] = Reveal(asked, guess)


def _go(tour: str, step: Step | None, present: bool = False) -> None:
    """Without a step, to the tour's contents."""
    settings = {"tour": tour or lecture.WHOLE, "k": str(USUAL_K)}
    if not step:
        st.session_state[link.DEFAULT_DATASET] = ""  # who leaves from here starts afresh
    else:
        presents = present or link.flag("present")
        settings |= step.settings | {"step": step.name, "present": "true" if presents else ""}
    link.follow(urlencode(settings), whole=True)
    st.session_state["tour goes to"] = step.page if step else "home"
    st.session_state.pop("reveal", None)


def _button(content: Html, action: str, kind: str = "", title: str = "") -> Html:
    named = t'title="{title}" aria-label="{title}"' if title else ""
    return t'<button class="{kind}" data-tour="{action}" {named}>{content}</button>'


def _buttons(step: Step, is_on_page: bool) -> Html:
    path = _path()
    if _lacks_data(step) and step != path[-1]:
        onward = _button("Skip", "next", "first")
    elif _asks(step) and is_on_page and not _reveal_of(step):
        onward = _button("Reveal", "next", "first")
    elif step == path[-1]:
        onward = _button("Finish", "finish", "first")
    else:
        onward = _button("Next", "next", "first")
    buttons = [
        _button("✕", "leave", title="Leave the tour"),
        _button(f"{path.index(step) + 1} / {len(path)}", "contents", title="All steps"),
        _button("Back", "back"),
        onward,
    ]
    return t'<nav class="tour-buttons" aria-label="Tour">{buttons}</nav>'


# Guess, then reveal.


def _ask(step: Step) -> None:
    """While `.guessing` is on the page, web/tour.css hides all of the scene but its clues."""
    reveal = _reveal_of(step)
    if reveal and reveal.facts is not None:
        with st.container():
            _tell(reveal, reveal.facts)
    elif reveal:
        _waiting.set(st.container())
    else:
        choices = [_button(choice, f"guess {i}") for i, choice in enumerate(step.choices)]
        if not link.has("step"):
            choices.append(_button("Reveal", "guess", "first"))
        question = t'<p class="tour-says">{step.say} <b class="asks">{step.ask}</b></p>'
        with st.container():
            st.html(
                render(t'<div class="guessing">{question}<p class="choices">{choices}</p></div>')
            )
            polls.ask(step.ask, step.choices)


def _tell(reveal: Reveal, facts: Mapping[str, str]) -> None:
    step, guess = reveal.step, reveal.guess
    try:
        right, conclusion = step.right_choice(facts), step.conclusion(facts)
    except InputError as error:
        st.error(wording.markdown(str(error)), icon=":material/error:")
        return
    marks: list[Html] = [t'<span class="right">✓ {step.choices[right]}</span> ']
    if guess != right and guess in range(len(step.choices)):
        marks.insert(0, t'<span class="wrong">✗ {step.choices[guess or 0]}</span> ')
    st.html(render(t'<p class="tour-says" role="status">{marks}{conclusion}</p>'))
    polls.ask(step.ask, step.choices, right)


# Before the first step.


def contents() -> None:
    """What the tour still needs, whether the room can get in, and its steps."""
    names = lecture.tour_names(_steps.get())
    with st.container(key="tour_start", horizontal=True, vertical_alignment="center"):
        titles = {name: "All steps" if name == lecture.WHOLE else name for name in names}
        if len(names) > 1:
            widgets.buttons("Tour", "tour", titles, lecture.WHOLE, label_visibility="collapsed")
        buttons = _button("Start", "next", "first"), _button("Leave", "leave")
        st.html(render(t'<nav class="tour-offer" aria-label="Tour">{buttons}</nav>'))
    path = _path()
    checks, listing = st.columns([2, 3], gap="large")
    items = [t"<li>{_button(step.title, f'open {step.name}')}</li>" for step in path]
    listing.html(render(t'<ol class="tour-steps">{items}</ol>'))
    listing.caption("The arrow keys and a clicker go back and forth. Esc ends the large type.")
    with checks:
        for step in _steps.get():
            if step.mistake:
                st.error(wording.markdown(step.mistake), icon=":material/error:")
        _check_room()
        _check_downloads(path)


def _check_room() -> None:
    home = urljoin(st.context.url or "", ".")
    if addresses := share.reachable(home, st.get_option("server.address")):
        st.success(f"The room can open `{addresses[0]}`, if its network lets it. Try a phone.")
        st.html(render(t'<img class="qr small" src="{share.qr_code(addresses[0])}" alt="QR code">'))
    else:
        st.warning(f"The room cannot reach this server. {share.REMEDY}")


def _check_downloads(path: Sequence[Step]) -> None:
    needed = dict.fromkeys(name for step in path for name in step.downloads)
    missing = [name for name in needed if not _is_here(name)]
    for name in missing:
        count = wording.counted(sum(name in step.downloads for step in path), "step")
        st.warning(f"{_title(name)} is not on this computer yet. Without it, skip {count}.")
        if name in MODELS:
            model = MODELS[name].model
            offer_download(model.name, model.title, model.megabytes, model.fetch)
        else:
            size = download.megabytes(catalog.missing_files(name))
            offer_download(name, _title(name), size, partial(catalog.fetch, name))
    pairs = dict.fromkeys(
        (dataset, model)
        for step in path
        for dataset in step.downloads
        for model in step.downloads
        if dataset in catalog.DATASETS and model in MODELS and not {dataset, model} & {*missing}
    )
    unseen = [pair for pair in pairs if jobs.run(("unseen", pair), partial(_count_unseen, *pair))]
    for dataset, name in unseen:
        st.warning(
            f"{_title(name)} has yet to look at {_title(dataset)}, which can take minutes. "
            f"Run `knn-dashboard fetch {dataset} {name} --compute`."
        )
    if not missing and not unseen:
        st.success("All that these steps need is on this computer.")


def _count_unseen(dataset: str, model: str) -> int:
    """Of the rows that the dataset starts with."""
    data = catalog.first_rows(dataset)
    if model not in kinds.of(data).features:
        return 0
    return MODELS[model](data).count_missing()


def _is_here(name: str) -> bool:
    return bool(MODELS[name].model.find()) if name in MODELS else not catalog.missing_files(name)


def _title(name: str) -> str:
    return MODELS[name].model.title if name in MODELS else catalog.DATASETS[name].title
