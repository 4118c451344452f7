"""The playground's sidebar, and what its link says about the query."""

import math

import numpy as np
import streamlit as st

from knn_core.data import catalog, course
from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_core.teaching import toy
from knn_core.teaching.plane import MOST_POINTS, Plane
from knn_ui.controls import datasets, edited_points, widgets
from knn_ui.runtime import browser, inbox, jobs, link
from knn_ui.views import playground
from knn_ui.views.playground import Choice, Playground, Pointer
from knn_ui.views.point_sources import NoisyCurve, Points, PointSource, Shapes, TableColumns
from knn_ui.views.view import OWN, link_name

TASKS = {"classes": "Classes", "amounts": "A curve", "table": "A table"}
BUNDLED_TABLES = ("penguins", "wine")
ORDERS = (1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 6.0, 10.0, math.inf)
USUAL_ORDER = 3.0
ANY_ORDER = "Lp"
# What goes back to its default with other points, with other units, and with another table.
POINT_SETTINGS = {"moved": None}
UNIT_SETTINGS = dict.fromkeys(["moved", "added", "x", "y", "click"])
TABLE_SETTINGS = UNIT_SETTINGS | dict.fromkeys(["x_column", "y_column"])


def choose() -> Playground:
    """Draw the sidebar. Until a table is here, the page stops."""
    with st.sidebar:
        task = widgets.buttons("Show", "task", TASKS, also=UNIT_SETTINGS)
    if task == "classes":
        source = _shapes()
    elif task == "amounts":
        source = _curve()
    else:
        source = _table()
    points = jobs.compute(type(source).make, source)
    with st.sidebar:
        p = 2.0 if points.data.is_regression else _order()  # along one line, all orders agree
        weights = widgets.weights()
        condensed = not points.data.is_regression and _condensed()
        if isinstance(source, TableColumns) and link_name(source.table) in catalog.DATASETS:
            st.caption(f"Data: {catalog.DATASETS[source.table.name].credit}")
    choice = Choice(p, weights, *edited_points.read(points), condensed)
    return Playground(source, choice, points, _pointer(points))


def answer_query(view: Playground) -> Plane:
    """The query has a message of its own, so that the scene stays as it is while it moves."""
    plane = jobs.compute(playground.plane_of, view.source, view.choice)
    browser.mount("query", "query", view.query(plane) | {"heard": inbox.heard()})
    return plane


def _condensed() -> bool:
    """Hart's points are chosen for k = 1, and a third boundary would crowd the picture."""
    also = {} if link.flag("condensed") else {"k": 1, "bayes": False}
    return widgets.toggle("Condense the points", "condensed", also=also)


def _pointer(points: Points) -> Pointer:
    if link.text("click") not in playground.tools(points.data):  # it went with its class
        link.settle(click=None)
    reach, (x, y) = playground.LARGEST_QUERY, points.query
    place = link.number("x", -reach, reach, x), link.number("y", -reach, reach, y)
    return Pointer(*place, link.text("click", "Query"), link.flag("bayes", True))


# Generated points.


def _shapes() -> PointSource:
    with st.sidebar:
        titles = {name: name.title() for name in toy.SHAPES}
        shape = widgets.menu("Shape", "shape", titles, also=POINT_SETTINGS)
        classes = widgets.slider("Classes", "classes", 2, 5, 2, also=POINT_SETTINGS)
        return Shapes(shape, classes, *_count_noise_seed())


def _curve() -> PointSource:
    with st.sidebar:
        return NoisyCurve(*_count_noise_seed())


def _count_noise_seed() -> tuple[int, float, int]:
    return (
        widgets.slider("Points", "points", 10, MOST_POINTS, 100, step=10, also=POINT_SETTINGS),
        widgets.slider("Noise", "noise", 0.0, 0.6, 0.2, step=0.05, also=POINT_SETTINGS),
        widgets.number("Seed", "seed", 0, 999_999, 0, also=POINT_SETTINGS),
    )


# A real table.


def _table() -> PointSource:
    name = _table_name()
    table = datasets.load(name)
    if table.kind != "table":
        raise InputError("The playground draws two columns of a table. Choose a table.")
    if name == OWN:
        _forget_earlier_upload(table)
    with st.sidebar:
        columns = _columns(table)
        features = "raw"
        if not table.is_regression:
            titles = {"standardised": "Standardised", "raw": "Raw"}
            features = widgets.buttons("Distances in", "column_scale", titles)
    return TableColumns(table, columns, features)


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
    link.settle(table=titles[name])  # the query and the points are in this table's units
    return name


def _forget_earlier_upload(table: Dataset) -> None:
    """Its query and its moved points mean nothing in another file."""
    if st.session_state.get("playground upload", table.identity) != table.identity:
        link.settle(**TABLE_SETTINGS)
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
    widgets.place("metric").segmented_control(
        "Metric", options, required=True, key="distance", on_change=changed
    )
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
