"""The playground's sidebar, and what its link says about the query."""

import math
from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from knn_core.data import catalog, course
from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_core.features.extractors import EXTRACTORS
from knn_core.teaching import plane, toy
from knn_core.teaching.bayes import Bayes
from knn_ui.controls import datasets, edited_points, widgets
from knn_ui.runtime import jobs, link
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Cost
from knn_ui.runtime.store import EVERYONE, Shelf
from knn_ui.views import playground
from knn_ui.views.chart import extent
from knn_ui.views.playground import Choice, Ground

TASKS = {"classes": "Classes", "amounts": "A curve", "table": "A table"}
BUNDLED_TABLES = ("penguins", "wine")
ORDERS = (1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 6.0, 10.0, math.inf)
USUAL_ORDER = 3.0
ANY_ORDER = "Lp"
PLANE = (-toy.REACH, toy.REACH)
FIRST_QUERY = (-0.7, -0.1)  # on the first moons, its neighbours disagree
PREPARING = Cost(0.05, 10 * MB)
# What goes back to its default with other points, with other units, and with another table.
POINT_SETTINGS = {"moved": None}
UNIT_SETTINGS = dict.fromkeys(["moved", "added", "x", "y", "click"])
TABLE_SETTINGS = UNIT_SETTINGS | dict.fromkeys(["x_column", "y_column"])


class Source(NamedTuple):
    key: Hashable
    make: Callable[[], Ground]
    memo: Shelf = EVERYONE
    features: str = "raw"
    credit: str = ""


def choose() -> tuple[Source, Ground, Choice]:
    """Draw the sidebar. Until a table is here, the page stops."""
    with st.sidebar:
        task = widgets.buttons("Show", "task", TASKS, also=UNIT_SETTINGS)
    if task == "classes":
        source = _shapes()
    elif task == "amounts":
        source = _curve()
    else:
        source = _table()
    ground = jobs.compute(("ground", source.key), lambda: source.make(), PREPARING, source.memo)
    with st.sidebar:
        p = 2.0 if ground.data.is_regression else _order()  # along one line, all orders agree
        weights = widgets.weights()
        if source.credit:
            st.caption(f"Data: {source.credit}")
    return source, ground, Choice(p, weights, source.features, *edited_points.read(ground))


def query(ground: Ground) -> tuple[float, float]:
    reach = playground.LARGEST_QUERY
    x, y = ground.query
    return link.number("x", -reach, reach, x), link.number("y", -reach, reach, y)


def tool(ground: Ground) -> str:
    """A class that is gone takes its tool with it."""
    if link.text("click") not in ground.tools:
        link.settle("click", None)
    return link.text("click", "Query")


# Generated points.


def _shapes() -> Source:
    with st.sidebar:
        titles = {name: name.title() for name in toy.SHAPES}
        shape = widgets.menu("Shape", "shape", titles, also=POINT_SETTINGS)
        classes = widgets.slider("Classes", "classes", 2, 5, 2, also=POINT_SETTINGS)
        count, noise, seed = _count_noise_seed()

    def make() -> Ground:
        bayes = EVERYONE.get(
            ("Bayes", shape, classes, noise), partial(Bayes, shape, classes, noise)
        )
        caption = f"{titles[shape]} · {count} points, noise {noise:g}, seed {seed}"
        data = toy.points(shape, count, classes, noise, seed)
        return Ground(data, (PLANE, PLANE), FIRST_QUERY, caption, bayes)

    return Source((shape, classes, count, noise, seed), make)


def _curve() -> Source:
    with st.sidebar:
        count, noise, seed = _count_noise_seed()

    def make() -> Ground:
        data = toy.noisy_curve(count, noise, seed)
        span = PLANE, extent(np.r_[data.y_train, PLANE])
        caption = f"A noisy curve · {count} points, noise {noise:g}, seed {seed}"
        return Ground(data, span, FIRST_QUERY, caption, has_true_curve=True)

    return Source(("curve", count, noise, seed), make)


def _count_noise_seed() -> tuple[int, float, int]:
    return (
        widgets.slider(
            "Points", "points", 10, plane.MOST_POINTS, 100, step=10, also=POINT_SETTINGS
        ),
        widgets.slider("Noise", "noise", 0.0, 0.6, 0.2, step=0.05, also=POINT_SETTINGS),
        widgets.number("Seed", "seed", 0, 999_999, 0, also=POINT_SETTINGS),
    )


# A real table.


def _table() -> Source:
    name = _table_name()
    table, memo = datasets.load(name)
    if table.image_shape:
        raise InputError("These are images, and the playground draws a table. Choose a table.")
    if name == datasets.OWN:
        _forget_earlier_upload(table)
    with st.sidebar:
        columns = _columns(table)
        features = "raw"
        if not table.is_regression:
            titles = {"standardised": "Standardised", "raw": "Raw"}
            features = widgets.buttons("Distances in", "column_scale", titles)

    def make() -> Ground:
        data = plane.from_table(table, columns)
        at = plane.places(data)
        span = extent(at[:, 0]), extent(at[:, 1])
        used, total = len(at), len(table.X_train)
        rows = f"{used} of {total:,}" if used < total else f"{used}"
        parts = [data.name, f"{rows} training / {len(data.X_test):,} test"]
        if not data.is_regression:
            parts.append(EXTRACTORS[features].title)
        return Ground(data, span, _between_classes(data, span), " · ".join(parts))

    credit = catalog.DATASETS[name].credit if name in catalog.DATASETS else ""
    return Source((table.identity, columns, features), make, memo, features, credit)


def _table_name() -> str:
    """At first, the table that the other pages show, if they show one."""
    images = {name for name, path in course.files().items() if course.holds_images(path)}
    images |= catalog.DATASETS.keys() - BUNDLED_TABLES
    titles = {name: title for name, title in datasets.titles().items() if name not in images}
    shown = (name for name, title in titles.items() if link.text("dataset") in (name, title))
    with st.sidebar:
        name = widgets.menu(
            "Table", "table", titles, next(shown, BUNDLED_TABLES[0]), also=TABLE_SETTINGS
        )
    link.settle("table", titles[name])  # the query and the points are in this table's units
    return name


def _forget_earlier_upload(table: Dataset) -> None:
    """Its query and its moved points mean nothing in another file."""
    if st.session_state.get("playground upload", table.identity) != table.identity:
        for name in TABLE_SETTINGS:
            link.settle(name, None)
    st.session_state["playground upload"] = table.identity


def _columns(table: Dataset) -> tuple[int, ...]:
    """Two for classes, or one for an amount. At first, the first that hold numbers."""
    names = dict(enumerate(table.feature_names))
    usual = np.argsort(table.encoding.is_one_hot, stable=True) if table.encoding else list(names)
    if not table.is_regression and len(names) < 2:
        raise InputError("This table has one column besides its class, and a plane needs two.")
    across = widgets.menu("Across", "x_column", names, int(usual[0]), also=UNIT_SETTINGS)
    if table.is_regression:
        return (across,)
    return across, widgets.menu("Up", "y_column", names, int(usual[1]), also=UNIT_SETTINGS)


def _between_classes(data: Dataset, span: playground.Span) -> tuple[float, float]:
    """Where neighbours are likely to disagree: halfway between two classes, in round numbers."""
    at = plane.places(data)
    if data.is_regression:
        middle = np.median(at, axis=0)
    else:
        means = [at[data.y_train == label].mean(axis=0) for label in np.unique(data.y_train)[:2]]
        middle = np.mean(means, axis=0)
    digits = [playground.digits_of(ends) for ends in span]
    return round(float(middle[0]), digits[0]), round(float(middle[1]), digits[1])


# The distance.


def _order() -> float | None:
    """Minkowski's p, or None for cosine. Only this page reads `p`; all share `metric`."""
    metric = link.choice("metric", widgets.METRIC_TITLES, "l2")
    shown = ANY_ORDER if link.has("p") else widgets.METRIC_TITLES[metric]

    def changed() -> None:
        if (title := st.session_state["distance"]) == ANY_ORDER:
            link.change(p=USUAL_ORDER)
        else:
            link.change(p=None, metric=title)

    st.session_state["distance"] = shown
    options = [*widgets.METRIC_TITLES.values(), ANY_ORDER]
    st.segmented_control("Metric", options, required=True, key="distance", on_change=changed)
    if shown != ANY_ORDER:
        return {"l1": 1.0, "l2": 2.0}.get(metric)
    orders = sorted({*ORDERS, link.number("p", 1.0, math.inf, USUAL_ORDER)})
    return widgets.steps(
        "Minkowski p",
        "p",
        orders,
        USUAL_ORDER,
        format_func=lambda p: f"{float(p):g}".replace("inf", "∞"),
    )
