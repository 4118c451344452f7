"""Two loops, one loop, no loops and the tuned search, really run and timed."""

import textwrap
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import streamlit as st
from knn_ui.charts.base import axis, figure, show
from knn_ui.selection import Selection

from knn_core.teaching import race
from knn_ui import colours, controls, frame, markup, sidebar, text, track


class Result(NamedTuple):
    label: str
    metric: str
    regression: bool
    finish: race.Finish


def sized(selection: Selection, quick: bool) -> Selection:
    width = selection.derive(
        "width", "Computing features", lambda space, _: space.data.X_train.shape[1]
    )
    n_train, n_test = race.race_sizes(selection.n_train, selection.n_test, width, quick)
    return replace(selection, n_train=n_train, n_test=n_test)


def run(selection: Selection, rows: Selection, k: int) -> Result:
    sizes, k = (rows.n_train, rows.n_test), min(k, rows.n_train)
    data = selection.derive(
        ("race", sizes),
        "Computing features",
        lambda space, _: space.data.take(*map(np.arange, sizes)),
    )
    finish = track.run(race.Entry(data, rows.metric, rows.weights, k))
    label = f"{rows.describe()} · k = {k}, {controls.WEIGHT_TITLES[rows.weights].lower()} votes"
    return Result(label, rows.metric, data.is_regression, finish)


def show_result(result: Result) -> None:
    seconds, scores, differences, picture = result.finish
    two, one = seconds["Two loops"], seconds["One loop"]
    lines = (
        [
            f"<b>{lane}</b>",
            markup.bar(time / max(seconds.values()), colours.BLUE),
            text.duration(time),
            f"<b>{two / time:,.{0 if two > 20 * time else 1}f}×</b>",
            text.number(scores[lane]) if result.regression else f"{scores[lane]:.1%}",
            f"{differences[lane]:.2g}",
        ]
        for lane, time in seconds.items()
    )
    head = [
        "",
        "",
        "time",
        "speed-up",
        "error" if result.regression else "accuracy",
        "largest difference",
    ]
    st.html(markup.table(head, lines, "lanes"))
    story = (
        "One loop lost to two: its temporaries are as large as the training set, and overflow the "
        "processor's cache."
        if one > two
        else "One loop beat two, with one Python call per row, not per pair. On wide rows, its "
        "huge temporaries can undo that."
    )
    st.html(markup.paragraph("remark", story))
    st.caption(text.markdown(f"Ran on {result.label}."))

    left, right = st.columns([5, 3], gap="medium")
    for lane, tab in zip(race.LANES, left.tabs(list(race.LANES)), strict=True):
        tab.code(textwrap.dedent(race.source(lane, result.metric)), "python", wrap_lines=True)
    with right:
        heatmap = {
            "type": "heatmap",
            "z": picture,
            "colorscale": "Cividis",
            "hoverinfo": "skip",
            "colorbar": {"title": "Distance", "thickness": 14},
        }
        x, y = (
            axis(f"{rows} rows, by label", showticklabels=False) for rows in ("Training", "Test")
        )
        show(
            figure([heatmap], x, y | {"autorange": "reversed"}),
            "matrix",
            "The distance matrix",
            245,
        )
    st.caption(
        "Differences are from the two-loop distances. The first three lanes fill the whole matrix; "
        "the tuned search finds only the k nearest, and is timed on its second run."
    )


with frame.page("race") as beside_title:
    selection = sidebar.choose()
    k = controls.k_slider(beside_title, selection.largest_k)
    options = {"quick": sized(selection, True), "full": sized(selection, False)}
    with st.container(horizontal=True, vertical_alignment="center"):
        running = st.session_state.pop("start race", False)
        st.button(
            "Start the race",
            type="primary",
            icon=":material/play_arrow:",
            disabled=running,
            on_click=lambda: st.session_state.update({"start race": True}),
        )
        st.button("Stop", icon=":material/stop:", disabled=not running)
        rows = options[
            controls.buttons(
                "Size", {"quick": "Quick", "full": "Full"}, "size", label_visibility="collapsed"
            )
        ]
        capped = rows is options["full"] and rows != selection
        st.caption(
            f"{rows.n_train:,} training × {rows.n_test:,} test rows"
            + ", the most that memory allows" * capped
        )

    if running:
        st.session_state["race unfinished"] = True
        st.session_state["race result"] = run(selection, rows, k)
        del st.session_state["race unfinished"]
        st.rerun()
    if st.session_state.pop("race unfinished", False):
        st.info("The race was stopped.")
    if "race result" in st.session_state:
        show_result(st.session_state["race result"])
    else:
        st.html(markup.paragraph("lead", "Three ways to compute the same distances:"))
        for lane in list(race.LANES)[:3]:
            st.code(race.source(lane, selection.metric).split("\n\n\n")[0], "python")
