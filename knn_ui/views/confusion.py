"""The confusion matrix for every k, and the test rows behind one of its cells."""

from functools import partial

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.knn import mistakes
from knn_ui.views import colours, displays, markup, wording
from knn_ui.views.chart import INK, Axis, Chart
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

MOST_CLASSES = 26  # the alphabet; with more, a cell is too small for its number
MOST_SLANTED = 12  # more names than this would touch each other at a slant
PER_PAGE = 10
MOST_CARDS = 60  # of rows that are on that page at some k
CELL = 100  # a cell's side in the SVG's units; WebKit spaces a font of under one unit wrongly
RIGHT, WRONG = colours.GREEN, colours.DARK_ORANGE


def matrix(
    scene: Scene, data: Dataset, answers: np.ndarray, cell: tuple[int, int], as_shares: bool
) -> Html:
    total = len(data.class_names)
    ranked = [*cell, *mistakes.most_confused(data.y_test, answers, total).tolist()]
    classes = np.sort(list(dict.fromkeys(ranked))[:MOST_CLASSES])
    counts, size = mistakes.confusion_by_k(data.y_test, answers, classes), len(classes)
    members = np.maximum(1, np.bincount(data.y_test, minlength=total)[classes])
    digits = 4 if as_shares else len(str(members.max()))
    font = min(size / 20, 0.6, 1.6 / digits)  # in cells, and so that the longest number fits

    def square_at(true: int, said: int) -> Html:
        gap = 3
        side = CELL - 2 * gap
        return t'x="{said * CELL + gap}" y="{true * CELL + gap}" width="{side}" height="{side}"'

    def content(true: int, said: int, count: int) -> Html:
        if not count:
            return ""
        # One scale for right and wrong. The root keeps a few mistakes visible.
        share = count / (members[true] if as_shares else members.max())
        return (
            t"<rect {square_at(true, said)} "
            t'fill="{RIGHT if true == said else WRONG}" opacity="{0.8 * share**0.5:.2f}"/>'
            t'<text x="{(said + 0.5) * CELL:.0f}" y="{(true + 0.5) * CELL:.0f}" dy=".35em">'
            t"{wording.share(share) if as_shares else count}</text>"
        )

    cells, numbers = [], []
    for true, said in np.ndindex(size, size):
        setting = f"cell={classes[true] * total + classes[said]}&test_row=&training_row="
        square = square_at(true, said)
        by_k = counts[:, true, said]
        if by_k.any():  # the keyboard stops only at these
            name = f"{data.class_names[classes[true]]} as {data.class_names[classes[said]]}"
            square = t'{square} tabindex="0" role="button" aria-label="{name}"'
        cells.append(t'<rect class="hover" data-set="{setting}" {square} fill="#88888814"/>')
        if by_k.any():
            numbers.append(t"<g {scene.following(by_k, partial(content, true, said))}></g>")
    true, said = np.searchsorted(classes, cell)
    outline = t'fill="none" stroke="{INK}" stroke-width="{size * CELL / 150:.1f}"'
    layer = (
        t'<svg viewBox="0 0 {size * CELL} {size * CELL}" overflow="visible" fill="{INK}" '
        t'font-size="{font * CELL:.0f}" text-anchor="middle">{cells}{numbers}'
        t'<rect x="{said * CELL}" y="{true * CELL}" width="{CELL}" height="{CELL}" {outline}/>'
        t"</svg>"
    )
    names = wording.all_short(data.class_names)
    ticks = {"tickvals": list(range(size)), "ticktext": [names[label] for label in classes]}
    ticks_font = {"size": f"{min(1, 17 / size):.2f}em"}
    options = {**ticks, "tickfont": ticks_font, "showgrid": False, "constrain": "domain"}
    slant = -45 if size <= MOST_SLANTED else -90  # left to itself, Plotly drops the last name
    are_short = max(map(len, names)) <= markup.SHORT_LABEL
    x = Axis(
        "Predicted class", (-0.5, size - 0.5), options | {"tickangle": 0 if are_short else slant}
    )
    y = Axis("True class", (size - 0.5, -0.5), options | {"scaleanchor": "x"})
    chart = Chart(x, y, [{"x": [], "y": [], "hoverinfo": "skip"}], [layer])
    hint = [markup.served("Click a cell to see its test rows.")]
    if size < total:
        hint.append(f" These are the {size} most confused of {total} classes.")
    return [scene.chart(chart, "matrix", "The confusion matrix"), markup.paragraph("remark", hint)]


def behind(
    scene: Scene, data: Dataset, inside: np.ndarray, cell: tuple[int, int], k: int, row: int | None
) -> Html:
    """The page of a cell's rows that has `row`. `inside` says which are in the cell at each k."""
    true, said = (markup.label(data, label) for label in cell)
    what = t"{true} recognised" if cell[0] == cell[1] else t"{true} taken for {said}"
    title = scene.following(inside.sum(axis=0), lambda count: t"{count:,} × {what}")

    def choose(number: int) -> Html:
        return t'data-set="cell={cell[0] * len(data.class_names) + cell[1]}&amp;test_row={number}"'

    now = np.flatnonzero(inside[:, k - 1])
    start = min(int(np.searchsorted(now, row or 0)), max(0, len(now) - 1)) // PER_PAGE * PER_PAGE
    rows = np.flatnonzero(inside.any(axis=1))
    place = np.cumsum(inside[rows], axis=0) - 1
    on_page = inside[rows] & (start <= place) & (place < start + PER_PAGE)
    away = np.where(on_page, np.abs(np.arange(inside.shape[1]) - (k - 1)), np.inf).min(axis=1)
    cards = [_turn("←", choose(now[start - PER_PAGE]))] if start else []
    for i in np.sort(np.argsort(away, kind="stable")[: min(MOST_CARDS, np.isfinite(away).sum())]):
        number = int(rows[i])
        content = displays.of(data).card(data.observation(number, True), f"Test row {number}", 200)
        shown = scene.live(["card" if on else "beyond" for on in on_page[i]], "class")
        cards.append(markup.card(content, "", t"{choose(number)} {shown}", number == row))
    if start + PER_PAGE < len(now):
        cards.append(_turn("→", choose(now[start + PER_PAGE])))
    cell_rows = t'<p class="lead" {title}></p><div class="strip">{cards}</div>'
    if row is None:
        return cell_rows
    # The row that is explained below stays when k moves it to another cell, and must say so.
    words = {True: f"Test row {row}", False: f"Test row {row} is in another cell at this k"}
    return [
        cell_rows,
        t'<p class="remark chosen-row" {scene.following(inside[row], words.__getitem__)}></p>',
    ]


def _turn(arrow: str, click: Html) -> Html:
    return t'<button class="card served" {click}><u>{arrow}</u></button>'


def per_class(scene: Scene, data: Dataset, answers: np.ndarray) -> Html:
    scores = mistakes.per_class(data.y_test, answers, len(data.class_names))
    members = np.bincount(data.y_test, minlength=len(data.class_names))

    def cells(y: int, of_class: np.ndarray) -> Html:
        bar, shares = markup.bar(of_class[-1], colours.of_class(y)), [f"{s:.1%}" for s in of_class]
        return markup.cells([markup.label(data, y), bar, *shares, f"{members[y]:,}"])

    lines = [
        t"<tr {scene.following(by_k, partial(cells, y))}></tr>"
        for y, by_k in enumerate(scores.swapaxes(0, 1))
    ]
    head = ["class", "F1 as a bar", "precision", "recall", "F1", "test rows"]
    meanings = (
        "Precision: how often a prediction of this class is right. "
        "Recall: how much of the class is found. F1 is their harmonic mean."
    )
    return [markup.table(head, lines, "lanes per-class"), markup.paragraph("remark", meanings)]
