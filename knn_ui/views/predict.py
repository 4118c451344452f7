"""The Predict page's scenes: one new row with its neighbours, and the list that it comes from."""

from html import escape

from knn_core.data.records import Queries
from knn_core.experiment import Experiment
from knn_core.knn import evaluation
from knn_core.predictions import Predictions
from knn_ui.views import markup, neighbours, results, table_rows, text
from knn_ui.views.scene import Scene

LISTED_ROWS, LISTED_IMAGES = 50, 24  # at a time


def listed(run: Experiment) -> int:
    return LISTED_IMAGES if run.source.image_shape else LISTED_ROWS


def search(run: Experiment, queries: Queries) -> Predictions:
    return run.search_new(queries, results.largest_k(run.sizes.n_train))


def one(run: Experiment, found: Predictions, threshold: float, caption: str) -> Scene:
    """A typed row."""
    scene = Scene(caption)
    answer = markup.heading("Their answer") + _answer(scene, found, 0, threshold)
    scene.html = markup.row(
        markup.column(_near(run, scene, found, 0), grow=6),
        markup.column(answer, grow=2, kind="ballot"),
    )
    return scene


def many(
    run: Experiment,
    found: Predictions,
    first: int,
    total: int,
    pick: int,
    threshold: float,
    caption: str,
) -> Scene:
    """`found` holds the rows from `first` on, of which `pick` is explained."""
    scene, data, count = Scene(caption), found.data, len(found.X)
    answers = evaluation.answers(data, found.table, found.weights, threshold)
    shares = (
        None
        if data.is_regression
        else evaluation.vote_shares(data, found.table, found.weights, answers)
    )
    items = []
    for row in range(count):
        labels = {answer: markup.label(data, answer) for answer in set(answers[row].tolist())}
        label = f"<span {scene.live(map(labels.__getitem__, answers[row].tolist()))}></span>"
        share = (
            "" if shares is None else f"<span {scene.live(map(text.share, shares[row]))}></span>"
        )
        title, click = found.records.title(row), f'data-set="pick={first + row}"'
        if data.image_shape:
            under = f"{label} {share}<br>{escape(title.rpartition('/')[2])}"
            more = f'{click} title="{escape(title)}"'
            items.append(markup.card(_picture(found, row), under, more, row == pick))
        else:
            cells = [f"<button>{table_rows.name_of(title)}</button>", label, share]
            items.append(
                markup.table_row(cells, click + (' class="chosen"' if row == pick else ""))
            )
    if data.image_shape:
        listing = f'<div class="scroll">{markup.gallery(items, 5.4)}</div>'
    else:
        head = ["", "prediction", "" if shares is None else "vote share"]
        listing = markup.table_of(head, items, "new")
    left = markup.column(
        _pager(first, count, total, listed(run)), listing, grow=4 if data.image_shape else 3
    )
    ballot = markup.column(
        _answer(scene, found, pick, threshold, brief=True), grow=3, kind="ballot"
    )
    if data.image_shape:
        ballot = markup.column(markup.card(_picture(found, pick)), kind="query") + ballot
    right = markup.column(neighbours.brief(data, ballot), _near(run, scene, found, pick), grow=6)
    scene.html = markup.row(left, right)
    return scene


def _pager(first: int, count: int, total: int, step: int) -> str:
    words = (
        f"{total:,} predicted"
        if count == total
        else f"{first + 1:,}–{first + count:,} of {total:,}"
    )
    for label, to in (("Back", first - step), ("Next", first + step)):
        if 0 <= to < total:
            words += f' <button class="plain served" data-set="pick={to}">{label}</button>'
    return markup.heading(words)


def _answer(
    scene: Scene, found: Predictions, row: int, threshold: float, brief: bool = False
) -> str:
    data, table, weights = found.data, found.table.of(row), found.weights
    lines = neighbours.BRIEF_TALLY_LINES if brief else neighbours.TALLY_LINES
    verdict = neighbours.verdict(scene, data, table, weights, threshold=threshold)
    return verdict + neighbours.tally(scene, data, table, weights, lines)


def _near(run: Experiment, scene: Scene, found: Predictions, row: int) -> str:
    data, table = found.data, found.table.of(row)
    if data.image_shape:
        return neighbours.title(scene, table) + neighbours.images(scene, data, table, 2.2)
    own = [column._replace(values=column.values[[row]]) for column in found.records.columns]
    name = table_rows.name_of(found.records.title(row)) if len(found.X) > 1 else ""
    near = table_rows.near_new(scene, run, found.X[row], own, [name, "?"], table)
    return neighbours.title(scene, table, "The row and its") + near


def _picture(found: Predictions, row: int) -> str:
    name = found.records.title(row)
    if found.records.pictures:
        return markup.photo(found.records.pictures[row], "", name, len(found.X))
    return markup.image(found.data, found.X[row], name)


def columns(found: Predictions, threshold: float) -> dict[str, list[object]]:
    """For a download: the user's own columns, the predictions and the neighbours."""
    frame = found.frame(threshold, neighbours=True).round({"prediction": 10, "vote share": 4})
    return {str(name): table_rows.for_download(column) for name, column in frame.items()}
