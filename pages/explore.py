"""Images, counts and means per class; for a table, a scatter plot."""

from typing import Any

import numpy as np
import streamlit as st

from knn_core.data.dataset import Dataset, class_means
from knn_ui import colours, frame, markup, sidebar, text
from knn_ui.charts.base import axis, by_label, class_ticks, figure, show
from knn_ui.selection import Selection

MOST_POINTS = 2000
MOST_IMAGES = 600


def reshuffle() -> None:
    st.session_state.shuffle = (st.session_state.shuffle + 1) % 1000


def image_controls() -> tuple[int, int]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.slider("Images per class", 1, 20, 4, key="images", **frame.KEEP)
        with st.container(key="hidden_shuffle"):
            shuffle = st.number_input("Shuffle", 0, 999, key="shuffle", **frame.KEEP)
        st.button("Reshuffle", icon=":material/shuffle:", on_click=reshuffle)
    return count, shuffle


def counts_of(data: Dataset) -> list[np.ndarray]:
    return [np.bincount(y, minlength=len(data.class_names)) for y in (data.y_train, data.y_test)]


def show_images(data: Dataset, means: np.ndarray, count: int, shuffle: int) -> None:
    order = np.random.default_rng(shuffle).permutation(len(data.y_train))
    if data.is_regression:
        st.html(markup.training_rows(data, order[: 10 * count]))
        return
    (train, test), columns = counts_of(data), []
    for y, name in enumerate(data.class_names):
        rows = order[data.y_train[order] == y][: min(count, MOST_IMAGES // len(train))]
        share = markup.bar(train[y] / train.max(), colours.of_class(y))
        cells = [
            markup.label(data, y),
            f'<span class="under">{train[y]:,} training<br>{test[y]:,} test{share}</span>',
        ]
        if len(rows):
            cells.append(markup.card(markup.image(data, means[y], f"The mean {name}"), "mean"))
        cells += [markup.card(markup.image(data, data.X_train[row], name)) for row in rows]
        columns.append(f"<div>{''.join(cells)}</div>")
    st.html(f'<div class="classes">{"".join(columns)}</div>')


def table_controls(data: Dataset) -> list[int]:
    """The columns to draw. The one after the features is the target."""
    names = [*data.feature_names, data.target_name]
    usual = {"Across": 0, "Up": len(names) - 1 if data.is_regression else 1}
    return [
        names.index(place.selectbox(label, names, usual[label], key=label.lower(), **frame.KEEP))
        for place, label in zip(st.columns(2), usual, strict=True)
    ]


def column_and_axis(data: Dataset, column: int) -> tuple[np.ndarray, dict[str, Any]]:
    if column < len(data.feature_names):
        return data.X_train[:MOST_POINTS, column], axis(text.in_chart(data.feature_names[column]))
    y, title = data.y_train[:MOST_POINTS], text.in_chart(data.target_name)
    if data.is_regression:
        return y, axis(title)
    apart = np.random.default_rng(0).uniform(-0.25, 0.25, len(y))  # or equal rows would hide
    return y + apart, axis(title, **class_ticks(data))


def show_table(data: Dataset, means: np.ndarray, columns: list[int]) -> None:
    values, (x, y) = zip(*(column_and_axis(data, column) for column in columns), strict=True)
    dots = by_label(data, np.transpose(values), data.y_train[:MOST_POINTS], size=10, opacity=0.8)
    show(figure(dots, x, y), "scatter", "The training rows on two columns", 380)
    if len(data.X_train) > MOST_POINTS:
        st.caption(f"The first {MOST_POINTS:,} training rows are drawn.")
    if not data.is_regression:
        lines = (
            [
                markup.label(data, label),
                f"{train:,}",
                f"{test:,}",
                *(markup.values(means[label]) if train else []),
            ]
            for label, (train, test) in enumerate(zip(*counts_of(data), strict=True))
        )
        st.html(
            markup.table(["class means", "training", "test", *markup.column_names(data)], lines)
        )


def means_of(selection: Selection) -> np.ndarray:
    return selection.derive("means", "Averaging", lambda space, _: class_means(space.data))


with frame.page("explore") as beside_title:
    selection = sidebar.choose(classifies=False)
    data = selection.data
    if data.image_shape:
        with beside_title:
            count, shuffle = image_controls()
        show_images(data, means_of(selection), count, shuffle)
    else:
        with beside_title:
            columns = table_controls(data)
        show_table(data, means_of(selection), columns)
