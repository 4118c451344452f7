"""The controls for a visitor's table: its target, its columns' roles and the read options."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from knn_core.data.own.options import DECIMALS, SEPARATORS
from knn_core.data.own.roles import MEASURED, ROLES
from knn_ui.controls import dependents
from knn_ui.controls.own_reading import Choices, Outline
from knn_ui.runtime import link, visitors
from knn_ui.views import wording

CHOICES = "own choices"
TASKS = {False: "Classes", True: "Amount"}
HEADER_ROWS = {0: "none"} | {row: str(row) for row in range(1, 51)}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western Europe",
    "cp1250": "Central Europe",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac_roman": "Old Mac",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
LETTER_CASES = {False: "is ignored", True: "counts"}
SUGGESTED_TARGETS = 4
TARGET_QUESTION = "Which column is to be predicted?"
TASK_QUESTION = "Are the numbers in “{}” classes or an amount?"


def choices() -> Choices:
    return visitors.current().get(CHOICES, Choices())


def controls(outline: Outline | None, chosen: Choices) -> None:
    """Without an outline the file could not be read, and only the read options can help."""
    if outline:
        names = {name: name for name in outline.targets}
        _menu("Target", "own_target", names, outline.target, _set_target, width=250)
        if outline.target:
            task_buttons(outline.regression if outline.is_sure else None)
        box = st.popover("Roles", key="own_columns", on_change="rerun")
        if box.open:
            with box:
                _roles_table(outline)
    box = st.popover("Read options", key="own_options", on_change="rerun")
    if box.open:
        with box:
            _read_options(outline, chosen)


def ask_if_in_doubt(outline: Outline) -> None:
    """Then the page stops here."""
    if outline.target is None:
        ask(TARGET_QUESTION, {name: partial(_set_target, name) for name in outline.targets})
    elif not outline.is_sure:
        order = outline.regression, not outline.regression
        answers = {TASKS[answer]: partial(_change, regression=answer) for answer in order}
        ask(TASK_QUESTION.format(outline.target), answers)
    else:
        return
    st.dataframe(outline.preview)
    st.stop()


def ask(question: str, answers: Mapping[str, Callable[[], None]]) -> None:
    """A button for each of the likeliest answers."""
    st.subheader(wording.markdown(question), anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        for place, label in enumerate(list(answers)[:SUGGESTED_TARGETS]):
            kind: Any = "secondary" if place else "primary"
            st.button(wording.markdown(label), type=kind, on_click=answers[label])
        more = " The others are under Target." if len(answers) > SUGGESTED_TARGETS else ""
        st.caption(f"The likeliest comes first.{more}", width="content")


def task_buttons(regression: bool | None) -> None:
    def changed() -> None:
        _change(regression=st.session_state["own_task"])

    st.session_state["own_task"] = regression
    st.segmented_control(
        "It holds",
        TASKS,
        format_func=TASKS.__getitem__,
        key="own_task",
        on_change=changed,
        label_visibility="collapsed",
    )


def _roles_table(outline: Outline) -> None:
    names = list(outline.roles)
    # The editor keeps showing what was entered. A new key makes it show what is in force.
    resets = st.session_state.setdefault("own role resets", 0)
    key = f"own_roles {outline.target} {resets}"

    def changed() -> None:
        for row, edit in st.session_state[key]["edited_rows"].items():
            name, kind = names[int(row)], edit["Role"]
            if kind == outline.roles[name].kind:
                continue
            if kind == "target":
                return _set_target(name)
            if outline.roles[name].kind == "target":
                link.notice("The target has no other role. Choose another target first.")
                st.session_state["own role resets"] += 1
                return
            earlier = dict(choices().roles)
            if kind in MEASURED:  # text and other features exclude each other
                rivals = set(MEASURED) - {"text"} if kind == "text" else {"text"}
                earlier = {column: role for column, role in earlier.items() if role not in rivals}
            st.session_state["own role resets"] += len(earlier) < len(choices().roles)
            _change(roles=tuple((earlier | {name: kind}).items()))

    rows = [(name, *role, outline.examples[name]) for name, role in outline.roles.items()]
    st.data_editor(
        pd.DataFrame(rows, columns=["Column", "Role", "Why", "First values"]),
        width=660,
        height=min(420, 38 + 35 * len(rows)),
        hide_index=True,
        column_config={
            "Column": st.column_config.TextColumn(width=160),
            "Role": st.column_config.SelectboxColumn(width=100, options=ROLES, required=True),
        },
        disabled=["Column", "Why", "First values"],
        key=key,
        on_change=changed,
    )
    st.caption("Double-click a role to change it. A name labels its row, and is not measured.")


def _read_options(outline: Outline | None, chosen: Choices) -> None:
    used = outline.options if outline else chosen.options
    menus: dict[str, tuple[str, Mapping[Any, str]]] = {
        "sheet": ("Sheet", {name: name for name in outline.sheets} if outline else {}),
        "separator": ("Separator", {} if used.sheet else SEPARATORS),
        "decimal": ("Decimal mark", DECIMALS),
        "header_row": ("Header row", HEADER_ROWS),
        "encoding": ("Encoding", {} if used.sheet else ENCODINGS),
        "match_case": ("Letter case", LETTER_CASES),
    }
    with st.container(horizontal=True, width=660):
        for name, (label, titles) in menus.items():
            value = getattr(used, name)
            if titles:
                titles = titles if value in (None, *titles) else {value: str(value), **titles}
                _menu(label, f"own_{name}", titles, value, _option_setter(name), width=150)
    if outline:
        st.dataframe(outline.preview, width=660)
    if any(value is not None for value in chosen.options):
        st.button("Back to the proposals", on_click=_change, kwargs={"options": Choices().options})


def _menu(
    label: str, key: str, titles: Mapping[Any, str], value: Any, set_to: Callable, **more: Any
) -> None:
    st.session_state[key] = value
    st.selectbox(
        label,
        list(titles),
        None if value is None else 0,  # with None it could be emptied again
        titles.__getitem__,
        key=key,
        on_change=lambda: set_to(st.session_state[key]),
        placeholder="Choose",
        **more,
    )


def _option_setter(name: str) -> Callable[[Any], None]:
    return lambda value: _change(options=choices().options._replace(**{name: value}))


def _set_target(name: str | None) -> None:
    _change(target=name, regression=None)
    link.change(**dependents.OF_ROWS, threshold=None, columns=None, across=None, up=None)


def _change(**changes: Any) -> None:
    visitors.current().keep(CHOICES, choices()._replace(**changes))
