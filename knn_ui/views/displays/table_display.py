"""A table's rows, as the user would know them: their own values, names and row numbers."""

from collections.abc import Sequence

import numpy as np

from knn_core.data.encoding import Column
from knn_core.data.records import Observation
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours
from knn_core.knn.column_shares import column_shares, sources_of
from knn_core.knn.votes import USUAL_K
from knn_ui.views import markup, ranked, table_cells, wording
from knn_ui.views.displays.display import Answered, Display
from knn_ui.views.displays.worked_distance import worked
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html, joined

COLUMNS_IN_VIEW = 8
KEEPS_COLUMNS = ("raw", "standardised", "min-max")  # features in which each is still one column
NAMED_CAUSES = 3
LEAST_SHADED = 0.005  # a smaller share of a distance would be shown as 0%


class TableDisplay(Display):
    listed, width = 50, 1.5

    def card(self, row: Observation, alt: str, among: int = 1) -> Html:
        """Its number, as the user's file has it."""
        cells = row.records.cells
        number = row.position if cells is None else cells.index[row.position]
        return t'<u title="{row.title or alt}">{number}</u>'

    def neighbours(
        self, scene: Scene, run: Experiment, query: Observation, table: Neighbours, shape: float
    ) -> Html:
        listed, [rows] = self._nearest(scene, run, query, table), table.indices
        if scene.neighbour is None or scene.neighbour not in rows:
            return listed
        rank, other = (
            rows.tolist().index(scene.neighbour) + 1,
            self.data.observation(scene.neighbour),
        )
        values = np.array([query.values, other.values], np.float64)
        steps = worked(run, values, (self._columns(query), self._columns(other)), f"#{rank}")
        back = markup.served(markup.button("All neighbours", "neighbour="))
        name, label = markup.name(other.title), markup.label(self.data, other.label or 0)
        title = markup.paragraph("remark", t"{back} The distance to <b>#{rank}</b> {name} {label}")
        hides = scene.changing([(1, "display:contents"), (rank, "display:none")], "style")
        return [
            t"<div {hides}>{listed}</div>",
            t'<div style="display:contents" {ranked.mark(rank)}>{title}{steps}</div>',
        ]

    def _nearest(
        self, scene: Scene, run: Experiment, query: Observation, table: Neighbours
    ) -> Html:
        data, [rows], own = self.data, table.indices, self._columns(query)
        shares = _shares(run, query.values, rows)
        weight = np.zeros(len(own)) if shares is None else shares[:USUAL_K].sum(axis=0)
        which = np.argsort(-weight, kind="stable")[: table_cells.MOST_COLUMNS].tolist()
        if len(own) <= COLUMNS_IN_VIEW:  # of more, those that matter most come first
            which.sort()
        found = table_cells.columns_of(data, rows, which)
        by_column = [table_cells.shown(own[i], part) for i, part in zip(which, found, strict=True)]
        first, *others = zip(*by_column, strict=True)

        truth = "?" if query.label is None else markup.label(data, query.label)
        start = [t"<b>query</b> {markup.name(query.title)}", truth, ""]
        lines = [markup.table_row([*start, *first], t'class="asked"')]
        for (rank, distance, row), values in zip(ranked.each(table), others, strict=True):
            name, label = markup.name(data.row_title(row)), markup.label(data, data.y_train[row])
            parts = np.zeros(len(which)) if shares is None else shares[rank - 1, which]
            start = [t"#{rank} {name}", label, t"<button>{wording.number(distance)}</button>"]
            shaded = list(map(_shaded, values, parts.tolist(), strict=True))
            click = t'data-set="neighbour={row}"'
            lines.append(t"<tr {ranked.mark(rank)} {click}>{markup.cells(start)}{shaded}</tr>")

        target, *names = wording.all_short([data.target_name, *data.column_names])
        head = ["", target, "distance", *(names[i] for i in which)]
        head = [name.replace("_", "_\u200b") for name in head]  # where a long name may break
        result = markup.table(head, lines, "near")
        more = f" {len(which)} of {len(own):,} columns are shown." if len(which) < len(own) else ""
        if shares is None:
            return [result, markup.paragraph("remark", more)]
        causes = ([_causes(total, names), more] for total in shares.cumsum(axis=0))
        return t'<p class="remark steady" {scene.live(causes)}></p>{result}'

    def pair(self, rows: dict[str, Observation]) -> Html:
        first, second = (self._columns(row)[: table_cells.MOST_COLUMNS] for row in rows.values())
        labels = [markup.label(self.data, row.label or 0) for row in rows.values()]
        lines = [
            markup.table_row([markup.name(one.name), *table_cells.shown(one, other)])
            for one, other in zip(first, second, strict=True)
        ]
        return markup.table(["", *rows], [markup.table_row(["", *labels]), *lines], "pair")

    def listing(self, answers: Sequence[Answered]) -> Html:
        lines = [
            markup.table_row(
                [t"<button>{markup.name(row.title)}</button>", label, share],
                t'{click} class="chosen"' if is_chosen else click,
            )
            for row, label, share, click, is_chosen in answers
        ]
        head = ["", "prediction", "" if self.data.is_regression else "vote share"]
        return markup.table(head, lines, "new")

    def summary(self) -> list[str]:
        columns = self.data.records.columns if self.data.records else ()
        features = wording.counted(len(self.data.column_names), "feature")
        if words := sum(bool(column.categories) for column in columns):
            features += f", {words} one-hot"
        gaps = sum(int(np.isnan(column.values).sum()) for column in columns)
        return [features, f"{wording.counted(gaps, 'gap')} filled"] if gaps else [features]

    def own_columns(self) -> dict[str, list[object]]:
        records = self.data.records
        if not records or records.cells is None:
            return {}
        return table_cells.for_download(records.cells.iloc[self.data.origin_test])

    def _columns(self, row: Observation) -> list[Column]:
        """The row's own value in each column."""
        if own := row.records.columns:
            return [column._replace(values=column.values[[row.position]]) for column in own]
        return list(map(Column, self.data.column_names, row.values[:, None], strict=True))


def _shaded(value: Html, share: float) -> Html:
    if share <= LEAST_SHADED:
        return t"<td>{value}</td>"
    return t'<td style="--share:{share:.2f}" title="{share:.0%}">{value}</td>'


def _shares(run: Experiment, query: np.ndarray, rows: np.ndarray) -> np.ndarray | None:
    """Each column's share of each distance, where the features leave the columns apart."""
    if run.features.name not in KEEPS_COLUMNS:
        return None
    fitted, sources = run.fitted(), sources_of(run.data)
    return column_shares(fitted.transform(query[None]), fitted.X_train[rows], run.metric, sources)


def _causes(total: np.ndarray, names: list[str]) -> Html:
    if not total.any():
        return "They are the same in every column."
    largest = [i for i in np.argsort(-total, kind="stable")[:NAMED_CAUSES] if total[i]]
    parts = [t"<b>{names[i]}</b> {wording.share(total[i] / total.sum())}" for i in largest]
    return t'What <span class="shaded">made the distance</span>: {joined(", ", parts)}.'
