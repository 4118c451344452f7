"""kNN on points in the plane, and on a noisy curve."""

from dataclasses import replace

import numpy as np
import streamlit as st
from knn_ui.cache import SHARED
from knn_ui.charts import base, curves
from knn_ui.charts import playground as charts
from knn_ui.selection import Selection
from streamlit.delta_generator import DeltaGenerator

from knn_core.data.dataset import Dataset
from knn_core.features.kinds import Features
from knn_core.knn import votes
from knn_core.knn.neighbours import Neighbours
from knn_core.teaching import toy
from knn_ui import clicks, controls, frame, markup, neighbour_view, text

LARGEST_K = 50
GRID_SIDE = 150


def amount_controls() -> tuple[int, float, int]:
    count = st.slider("Points", 10, 500, 100, 10, key="points", **frame.KEEP)
    noise = st.slider("Noise", 0.0, 0.6, 0.2, 0.05, key="noise", **frame.KEEP)
    return count, noise, st.number_input("Seed", 0, 999_999, key="seed", **frame.KEEP)


def select(data: Dataset, identity: tuple[object, ...], metric: str) -> Selection:
    sizes = len(data.X_train), len(data.X_test)
    return Selection(
        data.name, identity, data, SHARED, *sizes, None, Features(), metric, controls.weights()
    )


def search(selection: Selection, name: object, queries: np.ndarray, k: int) -> Neighbours:
    most, metric = min(LARGEST_K, selection.n_train), selection.metric
    table = selection.derive(
        (name, metric), "Searching", lambda space, step: space.search(queries, most, metric, step)
    )
    return table.first(k)


def classification(beside_title: DeltaGenerator) -> None:
    with st.sidebar:
        shape = st.selectbox(
            "Shape", list(toy.SHAPES), format_func=str.title, key="shape", **frame.KEEP
        )
        classes = st.slider("Classes", 2, 5, 2, key="classes", **frame.KEEP)
        count, noise, seed = amount_controls()
        data, added = (
            toy.points(shape, count, classes, noise, seed),
            st.session_state.setdefault("added", []),
        )
        extra = np.array([point for point in added if point[2] < classes]).reshape(-1, 3)
        data = replace(
            data,
            X_train=np.r_[data.X_train, extra[:, :2]],
            y_train=np.r_[data.y_train, extra[:, 2].astype(int)],
        )
        selection = select(
            data, (shape, count, classes, noise, seed, extra.tobytes()), controls.metric()
        )
    k = controls.k_slider(beside_title, min(LARGEST_K, selection.n_train))

    left, right = st.columns([3, 2], gap="medium")
    with right:
        actions = {-1: "Query"} | {y: f"Add {name}" for y, name in enumerate(data.class_names)}
        action = controls.buttons("A click on the plane", actions, "click")
        query = np.array(
            [
                place.number_input(
                    f"Query {name}", -toy.REACH, toy.REACH, usual, 0.1, key=name, **frame.KEEP
                )
                for place, name, usual in zip(
                    st.columns(2, wrap=False), "xy", (-0.7, -0.1), strict=True
                )
            ]
        )
        table = search(selection, tuple(query), query[None], k)
        st.html(
            neighbour_view.verdict(data, table, selection.weights)
            + neighbour_view.tally(data, table, selection.weights)
        )
        score = text.score(selection.scores()[k - 1], selection.n_test, False)
        st.caption(f"On fresh points: {score}. Where the plane is hatched, the vote is tied.")
        if added:
            st.button(f"Remove the added points ({len(added)})", on_click=added.clear)

    def clicked(*shares: float) -> None:
        x, y = (round((2 * share - 1) * toy.REACH, 2) for share in shares)
        if action < 0:
            st.session_state.update(x=x, y=y)
        else:
            added.append((x, y, action))

    with left:
        cells = votes.vote(
            search(selection, "grid", toy.grid(GRID_SIDE), k), data.y_train, selection.weights
        )
        ball = toy.ball(query, table.distances[0, -1], selection.metric)
        base.show(
            charts.regions(data, cells, query, table.indices[0], ball),
            "plane",
            "Decision regions",
            560,
        )
        clicks.on_chart("plane", clicked)


def regression(beside_title: DeltaGenerator) -> None:
    with st.sidebar:
        amounts = amount_controls()
        data = toy.noisy_curve(*amounts)
        selection = select(data, ("curve", *amounts), "l2")
    k = controls.k_slider(beside_title, min(LARGEST_K, selection.n_train))
    x = np.linspace(-toy.REACH, toy.REACH, 600)
    table = search(selection, "line", x[:, None], k)
    test, training = selection.scores()[:LARGEST_K], selection.scores(training=True)[:LARGEST_K]
    errors = f"k = {k}: test error {test[k - 1]:.3f}, training error {training[k - 1]:.3f}"
    weights = controls.WEIGHT_TITLES[selection.weights].lower()
    st.html(markup.paragraph("readout", errors, f"with {weights} weights"))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        means = (votes.mean(table, data.y_train, kind) for kind in votes.WEIGHTS)
        base.show(charts.fitted_curve(data, x, *means), "fit", "The fitted curves", 500)
    with right:
        base.show(
            curves.by_k(data, k, {"Test": test}, training), "curve", "The error against k", 500
        )


with frame.page("playground") as beside_title:
    with st.sidebar:
        task = controls.buttons("Predict", {"classes": "Classes", "amounts": "A curve"}, "task")
    (classification if task == "classes" else regression)(beside_title)
