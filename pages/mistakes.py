"""The confusion matrix, the test rows behind each cell, and a map."""

import numpy as np
import streamlit as st

from knn_core.data.dataset import Dataset
from knn_core.knn import mistakes, votes
from knn_core.knn.neighbours import Neighbours
from knn_ui import clicks, colours, controls, frame, markup, neighbour_view, sidebar, text
from knn_ui.charts import base
from knn_ui.charts import mistakes as charts
from knn_ui.selection import Selection

VIEWS = {"counts": "Counts", "shares": "Shares", "classes": "Per class", "map": "Map"}
HEIGHT = 490
PER_PAGE = 18
MOST_POINTS = 1500


def chosen_number(key: str, usual: int, count: int) -> int:
    """What was last clicked. It lives in the URL through a box that the style sheet hides."""
    with st.container(key=f"hidden_{key}"):
        number = st.number_input(key, -1, 10**9, -1, key=key, **frame.KEEP)
    return number if 0 <= number < count else usual


def explain(selection: Selection, k: int, row: int) -> None:
    data, table = selection.data, selection.neighbours().first(k).of(row)
    st.html(
        neighbour_view.whole(data, data.X_test[row], table, selection.weights, data.y_test[row])
    )


def show_matrix(selection: Selection, k: int, predicted: np.ndarray, as_shares: bool) -> None:
    data, size = selection.data, len(selection.data.class_names)
    counts = mistakes.confusion(data.y_test, predicted, size)
    worst = mistakes.worst_cell(counts)
    true, said = divmod(chosen_number("cell", worst[0] * size + worst[1], size**2), size)
    left, right = st.columns([9, 10], gap="medium")
    with left:
        chart = charts.confusion(data, counts, as_shares, (true, said))
        base.show(chart, "matrix", "The confusion matrix", HEIGHT)
        clicks.on_chart(
            "matrix",
            lambda across, up: st.session_state.update(
                cell=int((1 - up) * size) * size + int(across * size), item=-1
            ),
        )
    rows = np.flatnonzero((data.y_test == true) & (predicted == said))
    with right:
        item = chosen_number("item", 0, len(rows))
        title = f"{len(rows):,} × {markup.label(data, true)} taken for {markup.label(data, said)}"
        clicks.clickable(
            f'<p class="lead">{title}</p>{cell_gallery(data, rows, item)}',
            "cell_rows",
            lambda number: st.session_state.update(item=number),
        )
        if len(rows):
            explain(selection, k, rows[item])


def cell_gallery(data: Dataset, rows: np.ndarray, item: int) -> str:
    """A page of the cell's rows, with buttons to the pages before and after."""
    start = item - item % PER_PAGE
    cards = [
        markup.card(
            markup.image(data, data.X_test[row], f"Test row {row}")
            if data.image_shape
            else f"<u>{row}</u>",
            pick=number,
            chosen=number == item,
        )
        for number, row in enumerate(rows[start : start + PER_PAGE], start)
    ]
    before = [markup.card("<u>←</u>", pick=start - PER_PAGE)] * (start > 0)
    after = [markup.card("<u>→</u>", pick=start + PER_PAGE)] * (start + PER_PAGE < len(rows))
    return markup.gallery(before + cards + after, 41)


def show_classes(data: Dataset, predicted: np.ndarray) -> None:
    counts = mistakes.confusion(data.y_test, predicted, len(data.class_names))
    lines = (
        [
            markup.label(data, y),
            markup.bar(shares[2], colours.of_class(y)),
            *(f"{s:.1%}" for s in shares),
            f"{counts[y].sum():,}",
        ]
        for y, shares in enumerate(zip(*mistakes.report(counts), strict=True))
    )
    st.html(markup.table(["class", "", "precision", "recall", "F1", "test rows"], lines, "lanes"))
    st.caption(
        "Precision: how often a prediction of this class is right. "
        "Recall: how much of the class is found."
    )


def show_errors(selection: Selection, k: int, predicted: np.ndarray) -> None:
    data = selection.data
    pairs = np.c_[data.y_test, predicted]
    row = chosen_number("item", int(np.abs(predicted - data.y_test).argmax()), len(pairs))
    ranges = base.extent(pairs)
    left, right = st.columns([9, 10], gap="medium")
    with left:
        chart = charts.predicted_against_true(data, pairs[:MOST_POINTS], pairs[row], ranges)
        base.show(chart, "errors", "Predicted against true values", HEIGHT)
        clicks.on_chart(
            "errors",
            lambda *at: st.session_state.update(
                item=base.nearest_to_click(pairs[:MOST_POINTS], ranges, *at)
            ),
        )
    with right:
        explain(selection, k, row)


def show_map(selection: Selection, k: int) -> None:
    data, n = selection.data, selection.n_train
    points = selection.derive(
        "map", "Drawing the map", lambda space, _: mistakes.flat_map(space.data)
    )
    point = chosen_number("point", n, len(points))
    shown = np.r_[: min(n, 2 * MOST_POINTS // 3), n : min(len(points), n + MOST_POINTS // 3), point]
    left, right = st.columns([9, 10], gap="medium")
    with right:
        if point < n:
            own = selection.neighbours(range(point, point + 1), training=True, extra=1)
            table = Neighbours(*(column[own.indices != point][None, :k] for column in own))
            st.html(
                neighbour_view.whole(
                    data, data.X_train[point], table, selection.weights, data.y_train[point]
                )
            )
        else:
            table = selection.neighbours().first(k).of(point - n)
            explain(selection, k, point - n)
        st.caption(
            "Click a point. The map keeps only two dimensions, "
            "so its true neighbours, ringed, need not be the closest dots."
        )
    with left:
        ranges = base.extent(points[np.r_[shown, table.indices[0]]])
        base.show(
            charts.flat_map(data, points, shown, point, table.indices[0], ranges),
            "map",
            "A map of the rows",
            HEIGHT,
        )
        clicks.on_chart(
            "map",
            lambda *at: st.session_state.update(
                point=int(shown[base.nearest_to_click(points[shown], ranges, *at)])
            ),
        )


with frame.page("mistakes") as beside_title:
    selection = sidebar.choose()
    data, k = selection.data, controls.k_slider(beside_title, selection.largest_k)
    table, names = selection.neighbours().first(k), np.array(data.class_names, object)
    if data.is_regression:
        predicted = votes.mean(table, data.y_train, selection.weights)
        columns = {"true": data.y_test, "predicted": predicted}
    else:
        predicted, tied = votes.vote(table, data.y_train, selection.weights)
        columns = {"true": names[data.y_test], "predicted": names[predicted], "tie": tied}

    with st.container(horizontal=True, vertical_alignment="center"):
        views = {"errors": "Errors", "map": "Map"} if data.is_regression else VIEWS
        view = controls.buttons("View", views, "view", label_visibility="collapsed")
        score = text.score(selection.scores()[k - 1], selection.n_test, data.is_regression)
        st.html(markup.paragraph("lead", f"<b>{score}</b>"))
        controls.download(
            "Predictions", "predictions.csv", lambda: {"test row": range(len(predicted)), **columns}
        )

    if view == "map":
        show_map(selection, k)
    elif view == "errors":
        show_errors(selection, k, predicted)
    elif view == "classes":
        show_classes(data, predicted)
    else:
        show_matrix(selection, k, predicted, view == "shares")
    sidebar.caption(selection)
