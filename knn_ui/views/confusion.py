"""The confusion matrix for every k, and the test rows behind one of its cells."""

from html import escape

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.knn import mistakes
from knn_ui.views import colours, markup, text
from knn_ui.views.chart import INK, Axis, Chart
from knn_ui.views.scene import Scene, changes_of

MOST_CLASSES = 26  # the alphabet; with more, a cell is too small for its number
PER_PAGE = 10
MOST_CARDS = 60  # of rows that are on that page at some k
CELL = 100  # a cell's side in the SVG's units; WebKit spaces a font of under one unit wrongly
WRONG = colours.DARK_ORANGE


def matrix(
    scene: Scene, data: Dataset, answers: np.ndarray, cell: tuple[int, int], as_shares: bool
) -> str:
    total = len(data.class_names)
    ranked = [*cell, *mistakes.most_confused(data.y_test, answers, total).tolist()]
    classes = np.sort(list(dict.fromkeys(ranked))[:MOST_CLASSES])
    counts, size = mistakes.confusion_by_k(data.y_test, answers, classes), len(classes)
    members = np.maximum(1, np.bincount(data.y_test, minlength=total)[classes])
    digits = 4 if as_shares else len(str(members.max()))
    font = min(size / 20, 0.6, 1.6 / digits)  # in cells, and so that the longest number fits

    def square_at(true: int, said: int) -> str:
        gap = 3
        side = CELL - 2 * gap
        return f'x="{said * CELL + gap}" y="{true * CELL + gap}" width="{side}" height="{side}"'

    def content(true: int, said: int, count: int) -> str:
        if not count:
            return ""
        # One scale for right and wrong. The root keeps a few mistakes visible.
        share = count / (members[true] if as_shares else members.max())
        return (
            f"<rect {square_at(true, said)} "
            f'fill="{colours.BLUE if true == said else WRONG}" opacity="{0.8 * share**0.5:.2f}"/>'
            f'<text x="{(said + 0.5) * CELL:.0f}" y="{(true + 0.5) * CELL:.0f}" dy=".35em">'
            f"{text.share(share) if as_shares else count}</text>"
        )

    cells, numbers = [], []
    for true, said in np.ndindex(size, size):
        setting = f"cell={classes[true] * total + classes[said]}&amp;item="
        square = square_at(true, said)
        by_k = counts[:, true, said]
        if by_k.any():  # the keyboard stops only at these
            name = f"{data.class_names[classes[true]]} as {data.class_names[classes[said]]}"
            square += f' tabindex="0" role="button" aria-label="{escape(name)}"'
        cells.append(f'<rect class="hover" data-set="{setting}" {square} fill="#88888814"/>')
        if by_k.any():
            changes = [(int(i) + 1, content(true, said, by_k[i])) for i in changes_of(by_k)]
            numbers.append(f"<g {scene.changing(changes)}></g>")
    true, said = np.searchsorted(classes, cell)
    outline = f'fill="none" stroke="{INK}" stroke-width="{size * CELL / 150:.1f}"'
    layer = (
        f'<svg viewBox="0 0 {size * CELL} {size * CELL}" overflow="visible" fill="{INK}" '
        f'font-size="{font * CELL:.0f}" text-anchor="middle">{"".join(cells + numbers)}'
        f'<rect x="{said * CELL}" y="{true * CELL}" width="{CELL}" height="{CELL}" {outline}/>'
        "</svg>"
    )
    names = text.all_in_chart(data.class_names)
    ticks = {"tickvals": list(range(size)), "ticktext": [names[label] for label in classes]}
    ticks_font = {"size": f"{min(1, 17 / size):.2f}em"}
    options = {**ticks, "tickfont": ticks_font, "showgrid": False, "constrain": "domain"}
    x = Axis("Predicted class", (-0.5, size - 0.5), options)
    y = Axis("True class", (size - 0.5, -0.5), options | {"scaleanchor": "x"})
    chart = Chart(x, y, [{"x": [], "y": [], "hoverinfo": "skip"}], [layer])
    hint = '<span class="served">Click a cell to see its test rows.</span>'
    if size < total:
        hint += f" These are the {size} most confused of {total} classes."
    return scene.chart(chart, "matrix", "The confusion matrix") + markup.paragraph("remark", hint)


def behind(
    scene: Scene, data: Dataset, inside: np.ndarray, cell: tuple[int, int], k: int, item: int
) -> str:
    """A page of a cell's rows. `inside` says whether each test row is in the cell at each k."""
    true, said = (markup.label(data, label) for label in cell)
    what = f"{true} recognised" if cell[0] == cell[1] else f"{true} taken for {said}"
    title = scene.live(f"{count:,} × {what}" for count in inside.sum(axis=0))

    start = item - item % PER_PAGE
    rows = np.flatnonzero(inside.any(axis=1))
    place = np.cumsum(inside[rows], axis=0) - 1
    on_page = inside[rows] & (start <= place) & (place < start + PER_PAGE)
    away = np.where(on_page, np.abs(np.arange(inside.shape[1]) - (k - 1)), np.inf).min(axis=1)
    cards = [_turn("←", start - PER_PAGE)] if start else []
    for i in np.sort(np.argsort(away, kind="stable")[: min(MOST_CARDS, np.isfinite(away).sum())]):
        name = escape(data.row_title(rows[i], test=True) or f"Test row {rows[i]}")
        content = f'<u title="{name}">{_row_number(data, rows[i])}</u>'
        if data.image_shape:
            content = markup.example(data, rows[i], f"Test row {rows[i]}", test=True, among=200)
        shown = scene.live(["card" if on else "beyond" for on in on_page[i]], "class")
        chosen = bool(on_page[i, k - 1] and place[i, k - 1] == item)
        cards.append(markup.card(content, "", f'data-set="item={place[i, k - 1]}" {shown}', chosen))
    if start + PER_PAGE < inside[:, k - 1].sum():
        cards.append(_turn("→", start + PER_PAGE))
    return f'<p class="lead" {title}></p><div class="strip">{"".join(cards)}</div>'


def _row_number(data: Dataset, row: int) -> object:
    """As the user's file has it, if the test row is from one."""
    if data.records and data.records.cells is not None:
        return escape(str(data.records.cells.index[data.origin(row, test=True)]))
    return row


def _turn(arrow: str, item: int) -> str:
    return f'<button class="card served" data-set="item={item}"><u>{arrow}</u></button>'


def per_class(scene: Scene, data: Dataset, answers: np.ndarray) -> str:
    scores = mistakes.per_class(data.y_test, answers, len(data.class_names))
    members, lines = np.bincount(data.y_test, minlength=len(data.class_names)), []
    for y, by_k in enumerate(scores.swapaxes(0, 1)):

        def cells(precision: float, recall: float, f1: float, y: int = y) -> str:
            shares = (f"{share:.1%}" for share in (precision, recall, f1))
            bar = markup.bar(f1, colours.of_class(y))
            return "<td>".join(["", markup.label(data, y), bar, *shares, f"{members[y]:,}"])

        changes = [(int(i) + 1, cells(*by_k[i])) for i in changes_of(*by_k.T)]
        lines.append(f"<tr {scene.changing(changes)}></tr>")
    head = ["class", "F1 as a bar", "precision", "recall", "F1", "test rows"]
    return markup.table_of(head, lines, "lanes per-class") + markup.paragraph(
        "remark",
        "Precision: how often a prediction of this class is right. "
        "Recall: how much of the class is found. F1 is their harmonic mean.",
    )
