"""Training rows that may be wrong, each beside its neighbours. Nothing in the data is changed."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from knn_core.knn import auditing, evaluation
from knn_core.teaching.recipes import ours
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import displays, explanation, markup, results, wording
from knn_ui.views.mistakes import MistakesView
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, Settings

LISTS = {"labels": "Doubtful labels", "lonely": "Loneliest", "duplicates": "Duplicates"}
LISTED = 25  # the download has all
BESIDE = 4  # neighbours in each line


class Line(NamedTuple):
    row: int
    is_test: bool
    remark: Html
    beside: np.ndarray  # training rows


@dataclass(frozen=True)
class Suspects(MistakesView):
    shown: str  # one of LISTS
    test_row: int | None = None
    training_row: int | None = None  # in its place

    @property
    def settings(self) -> Settings:
        rows = {"test_row": self.test_row, "training_row": self.training_row}
        return super().settings | {"view": "suspects", "list": self.shown} | rows

    def code(self, k: int) -> Code:
        return Code(CodeSettings(self.run), ours.suspects)

    def download_names(self, k: int) -> tuple[str, str]:
        return "Whole list", f"{self.run.source.name}, {LISTS[self.shown].lower()}.csv"

    def columns(self, k: int) -> dict[str, Any]:
        frame = self.run.duplicates() if self.shown == "duplicates" else self.run.suspects()
        if self.shown == "lonely":
            frame = frame.sort_values(["loneliness", "row"], ascending=[False, True])
        return {str(name): values.tolist() for name, values in frame.items()}

    def draw(self, scene: Scene) -> Html:
        lists = {"labels": self._doubtful, "lonely": self._lonely, "duplicates": self._duplicates}
        headline, lines = lists[self.shown](scene, self.run.audit())
        if not lines:
            return headline
        row, is_test = lines[0].row, lines[0].is_test
        if self.training_row is not None:
            row, is_test = self.training_row, False
        elif self.test_row is not None:
            row, is_test = self.test_row, True
        listing = [self._line(line, (line.row, line.is_test) == (row, is_test)) for line in lines]
        left = markup.column(t'<div class="scroll suspects">{listing}</div>')
        return [headline, markup.row(left, markup.column(self._in_full(scene, row, is_test)))]

    def _doubtful(self, scene: Scene, found: auditing.Audit) -> tuple[Html, list[Line]]:
        data, lines = self.run.data, []
        for row in auditing.ranked(found.doubt)[:LISTED].tolist():
            remark = [t"They say {markup.label(data, found.answer[row])}"]
            if not data.is_regression:
                remark.append(t" <br>{wording.share(found.doubt[row])} disagree")
            lines.append(Line(row, False, remark, found.table.indices[row, :BESIDE]))
        if data.is_regression:
            words = "The amounts that are farthest from their neighbours’."
        else:
            outvoted = np.count_nonzero(found.answer != data.y_train)
            words = f"Neighbours outvote {outvoted:,} of {len(data.y_train):,} training labels."
        return _headline(words, "A suspect may be wrong, or only unusual."), lines

    def _lonely(self, scene: Scene, found: auditing.Audit) -> tuple[Html, list[Line]]:
        loneliness = found.loneliness
        lines = [
            Line(
                row,
                False,
                f"d = {wording.number(loneliness[row])}",
                found.table.indices[row, :BESIDE],
            )
            for row in auditing.ranked(loneliness)[:LISTED].tolist()
        ]
        usual, count = wording.number(float(np.median(loneliness))), found.table.indices.shape[1]
        aside = f"A typical row’s {count} nearest are at a mean d of {usual}."
        return _headline("The rows that are farthest from all others.", aside), lines

    def _duplicates(self, scene: Scene, found: auditing.Audit) -> tuple[Html, list[Line]]:
        run, data = self.run, self.run.data
        lines: list[Line] = []
        tests, repeats = np.flatnonzero(found.test_copies >= 0), np.flatnonzero(found.copies >= 0)
        for is_test, rows, first in (
            (True, tests, found.test_copies),
            (False, repeats, found.copies),
        ):
            for row in rows[: LISTED - len(lines)].tolist():
                differs = data.observation(row, is_test).label != data.y_train[first[row]]
                remark = (
                    t"Repeats {self._name(first[row])}{', with another label' if differs else ''}"
                )
                lines.append(Line(row, is_test, remark, first[[row]]))
        if not lines:
            return _headline("No duplicates.", "No row is at distance 0 from a training row."), []
        words = (
            f"Copies of a training row: {len(tests):,} of {len(data.y_test):,} test rows, "
            f"and {wording.counted(len(repeats), 'training row')}."
        )
        if not 0 < len(tests) < len(data.y_test):
            return _headline(words, ""), lines
        new, answers = found.test_copies < 0, results.answers(run, self.scoring.threshold)
        scores = (
            evaluation.grade(data, answers[rows], data.y_test[rows]) for rows in (slice(None), new)
        )
        measure = "Error" if data.is_regression else "Accuracy"
        asides = (
            f"{measure} {results.shown(data, of_all)}; without them {results.shown(data, of_new)}"
            for of_all, of_new in zip(*scores, strict=True)
        )
        return _headline(words, t"<span {scene.live(asides)}></span>"), lines

    def _line(self, line: Line, is_chosen: bool) -> Html:
        data, display = self.run.data, displays.of(self.run.data)

        def card(row: int, is_test: bool = False) -> Html:
            one = data.observation(row, is_test)
            shown = display.card(one, self._title(row, is_test), LISTED * BESIDE)
            return markup.card(shown, markup.label(data, one.label or 0))

        setting = "test_row={}&training_row=" if line.is_test else "training_row={}&test_row="
        words = t"<span><b>{self._title(line.row, line.is_test)}</b> <br>{line.remark}</span>"
        return (
            t'<button data-set="{setting.format(line.row)}" '
            t'aria-pressed="{str(is_chosen).lower()}">'
            t"{card(line.row, line.is_test)}{words}{[card(row) for row in line.beside]}</button>"
        )

    def _in_full(self, scene: Scene, row: int, is_test: bool) -> Html:
        """Its label is in doubt, so the vote is called neither right nor wrong."""
        run, one = self.run, self.run.data.observation(row, is_test)
        if is_test:
            table = results.neighbours(run).of(row)
        else:
            table = run.others(np.array([row]), min(results.largest_k(run), run.sizes.n_train - 1))
        title = t"{self._title(row, is_test)}, labelled {markup.label(run.data, one.label or 0)}"
        vote = explanation.narrow(scene, run, one._replace(label=None), table)
        return [markup.heading(title), vote]

    def _name(self, row: int, is_test: bool = False) -> str:
        """As the user's own file knows it, if there is one."""
        return wording.short(self.run.data.row_title(row, is_test)) or f"row {row}"

    def _title(self, row: int, is_test: bool) -> str:
        return f"{'Test' if is_test else 'Training'} {self._name(row, is_test)}"


def _headline(words: str, aside: Html) -> Html:
    return markup.paragraph("lead steady", t"<b>{words}</b>", aside)
