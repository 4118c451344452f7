"""Small pieces of HTML: class labels, cards, bars, tables and the layout."""

from collections.abc import Iterable, Sequence

from knn_core.data.dataset import Dataset
from knn_ui.views import colours, wording
from knn_ui.views.template import Html

SHORT_LABEL = 2  # so few letters fit anywhere
LONGEST_LABEL = 60  # more than this is a sentence, of which the two ends are shown


def label(data: Dataset, y: float) -> Html:
    """A class's name on its colour, or an amount."""
    if data.is_regression:
        return t"<b>{wording.number(y)}</b>"
    name, colour = data.class_names[int(y)], int(y) % len(colours.PALETTE)
    if len(name) <= SHORT_LABEL:
        return t'<span class="label c{colour}">{name}</span>'
    shown = name if len(name) <= LONGEST_LABEL else wording.all_short(data.class_names)[int(y)]
    tip = "" if shown == name else t' title="{name}"'
    sizes = f"--letters:{len(shown)};--half:{_longer_line(shown)}"  # the style sheet fits its type
    return t'<span class="label c{colour}" style="{sizes}"{tip}>{shown}</span>'


def _longer_line(name: str) -> int:
    """How many letters wide it is on two lines, broken at the best space."""
    spaces = [at for at, letter in enumerate(name) if letter == " "]
    return min((max(at, len(name) - at - 1) for at in spaces), default=len(name))


def name(text: str) -> Html:
    """Shortened, with all of it as a tip."""
    if len(text) <= wording.LONGEST_NAME:
        return text
    return t'<span title="{text[:300]}">{wording.short(text)}</span>'


def card(content: Html, caption: Html = "", more: Html = "", chosen: bool | None = None) -> Html:
    """`more` are attributes. With `chosen`, it is a button, for `data-set` or `data-event`."""
    inside = t'{content}<span class="under">{caption}</span>'
    if chosen is None:
        return t'<div class="card" {more}>{inside}</div>'
    return t'<button class="card" aria-pressed="{str(chosen).lower()}" {more}>{inside}</button>'


def gallery(cards: Sequence[Html], size: float) -> Html:
    """Cards of a fixed size, in em, in a box that scrolls."""
    return t'<div class="scroll"><div class="gallery" style="--size:{size}em">{cards}</div></div>'


def bar(share: float, colour: str) -> Html:
    return t'<span class="bar"><i style="width:{share:.1%};background:{colour}"></i></span>'


def button(content: Html, setting: str) -> Html:
    """A click sets that in the link."""
    return t'<button class="plain" data-set="{setting}">{content}</button>'


def served(content: Html) -> Html:
    """Words about something that needs the server. A saved view leaves them out."""
    return t'<span class="served">{content}</span>'


def table(head: Iterable[str], rows: Sequence[Html], kind: str = "") -> Html:
    """`rows` are made by `table_row`."""
    top = [t"<th>{title}</th>" for title in head]
    inside = t"<thead><tr>{top}</tr></thead><tbody>{rows}</tbody>"
    return t'<div class="scroll"><table class="rows {kind}">{inside}</table></div>'


def table_row(contents: Iterable[Html], more: Html = "") -> Html:
    return t"<tr {more}>{cells(contents)}</tr>"


def cells(contents: Iterable[Html]) -> Html:
    return [t"<td>{content}</td>" for content in contents]


def paragraph(kind: str, content: Html, aside: Html = "") -> Html:
    """`kind` is "readout", "lead" or "remark", from the largest type to the smallest."""
    return t'<p class="{kind}">{content} <small>{aside}</small></p>'


def row(*parts: Html, grow: float = 1) -> Html:
    """Parts side by side, in the room that is left; on a phone, one below the other."""
    return t'<div class="across" style="--grow:{grow}">{parts}</div>'


def column(*parts: Html, grow: float = 1, kind: str = "", more: Html = "") -> Html:
    """Parts one below the other. `grow` is its share of its row's width."""
    return t'<section class="down {kind}" style="--grow:{grow}" {more}>{parts}</section>'


def heading(content: Html, more: Html = "") -> Html:
    return t'<h2 class="part" {more}>{content}</h2>'
