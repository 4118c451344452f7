"""A table as a dataset: first the read options, then each column's role."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from knn_core.data.dataset import Dataset
from knn_core.data.files import ReadOptions, Source
from knn_core.data.own import leaks, texts, values
from knn_core.data.own import target as targets
from knn_core.data.own.assembly import as_dataset
from knn_core.data.own.cells import Cells
from knn_core.data.own.grid import Grid
from knn_core.data.own.labelled import Labelled, are_pixels, labels_of
from knn_core.data.own.options import Declared
from knn_core.data.own.roles import (
    FREE_TEXT,
    MANY_VALUES,
    MEASURED,
    MIXED_UNITS,
    ROLES,
    SERIALS,
    ColumnRole,
    propose_role,
)
from knn_core.data.own.target import CLASS_WORDS, Doubt
from knn_core.data.own.values import find_column
from knn_core.data.records import Records
from knn_core.data.spelling import listed, quoted, words
from knn_core.errors import InputError, check_choice

SAMPLE_ROWS = 2000  # roles are proposed from this many
MOST_IMAGE_CLASSES = 100  # more different values are the shades of a pixel
BACKGROUND = 0.8  # of the images have the same value in a corner, but no class is so common
CHOSEN, DECLARED, PIXEL = "your choice", "as the file says", "a pixel"  # why a column has its role


def read_table(
    source: Source | pd.DataFrame,
    target: str | int | None = None,
    *,
    test: Source | pd.DataFrame | None = None,
    features: Sequence[str] | None = None,
    roles: Mapping[str, str] | None = None,
    regression: bool | None = None,
    seed: int = 0,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    match_case: bool | None = None,
) -> Dataset:
    """Read a table. What it leaves out is listed in the result's `notes`, and given as a warning.

    Parameters
    ----------
    source : a DataFrame, or the path or bytes of a CSV, text, Excel, ARFF or Orange file.
    target : the name or position of the column to predict. Where the file leaves doubt, an
        `InputError` lists the likely ones.
    test : a second table with the test rows; by default a seeded quarter of the rows.
    features : the columns to measure distances on; by default all but names and the target's twins.
    roles : for some columns, "target", "number", "category", "vector", "text", "name" or
        "left out". Text is the only feature if it has that role, or is all that the table has.
    regression : whether a target of numbers is an amount rather than classes.
    seed : for the split.
    separator, decimal, header_row, encoding, sheet : by default as the file's first rows suggest.
        The separator " " is any run of spaces and tabs. Rows count from 1; 0 is no header.
    match_case : whether `Male` and `male` are two categories; by default only as in `AaBb`.

    Examples
    --------
    >>> rows = ["size;coat;species"] + [f"{n},5;fur;cat\\n{n}0,5;wool;sheep" for n in (3, 4, 5)]
    >>> animals = read_table("\\n".join(rows).encode(), roles={"coat": "category"})
    >>> animals.feature_names, animals.class_names
    (['size', 'coat = fur', 'coat = wool'], ['cat', 'sheep'])
    """
    options = ReadOptions(separator, decimal, header_row, encoding, sheet, match_case)
    table = TableFile(source, options, [target] if isinstance(target, str) else [])
    if isinstance(source, pd.DataFrame) and isinstance(target, int) and target in source.columns:
        target = str(target)
    if not isinstance(roles, Mapping | None) or isinstance(features, str):
        raise InputError('Give features as a list of names, and roles as in {"zip": "category"}.')
    chosen = {find_column(table, name): kind for name, kind in (roles or {}).items()}
    if target is None:
        target = next((name for name, kind in chosen.items() if kind == "target"), None)
    if features is not None:
        wanted = {find_column(table, name) for name in features}
        left_out = dict.fromkeys(table.columns, "left out")
        are_text = wanted <= set(table.free_text(wanted))
        kinds = {name: "text" if are_text else table.feature_role(name) for name in wanted}
        chosen = left_out | kinds | chosen
    name = Path(source).name if isinstance(source, str | Path) else "table"
    data = table.dataset(table.roles(target, chosen), regression, test, name, seed)
    if data.notes:
        warnings.warn(" ".join(data.notes), stacklevel=2)
    return data


class TableFile(Grid):
    """A parsed file, from which datasets can be made with any choice of roles."""

    @cached_property
    def one_hot(self) -> tuple[str, list[str]]:
        """The name of the last columns as one target, if they can be that, and their own names."""
        parts = targets.one_hot_labels(self.columns)
        return (f"{parts[0]} to {parts[-1]}" if parts else ""), parts

    @cached_property
    def sample(self) -> dict[str, Cells]:
        """Some rows of each column, in the file's order."""
        if len(self.cells) <= SAMPLE_ROWS:
            return self.columns
        rows = np.sort(np.random.default_rng(0).choice(len(self.cells), SAMPLE_ROWS, False))
        return self.columns_of(self.cells.iloc[rows])

    @cached_property
    def proposed(self) -> dict[str, ColumnRole]:
        """Each column's role, before a target is chosen."""
        roles = {}
        for position, (name, column) in enumerate(self.sample.items()):
            role = propose_role(column, position == 0, self.has_header)
            if role.kind == "left out" and role.why != FREE_TEXT:  # the sample may lack rare values
                role = propose_role(self.columns[name], position == 0, self.has_header)
            says = self.declared.get(name, Declared())
            kind = says.holds if says.role in ("", "target") else says.role
            # A file's numbers may still be IDs, and its categories too many.
            if kind in ("name", "left out") or (kind, role.kind) == ("category", "number"):
                role = ColumnRole(kind, DECLARED)
            roles[name] = role
        return roles

    def likely_targets(self) -> tuple[list[str], bool]:
        """The possible targets, the likeliest first, and whether it leaves little doubt."""
        if len(self.columns) < 2:
            raise InputError(
                "Only one column was found, but a table needs a target and something to predict "
                "it from. Check the separator."
            )
        if declared := [name for name, says in self.declared.items() if says.role == "target"]:
            return list(dict.fromkeys([*declared, *self.columns])), len(declared) == 1
        has_names = self.has_header and list(self.columns) != [*map(str, range(len(self.columns)))]
        columns = [column for column in self.sample.values() if self._may_be_target(column)]
        is_only_label = len(columns) == 1 and bool(self.free_text(self.columns))
        columns = columns or list(self.sample.values())
        is_cut_short = self.ends_empty or columns[-1].name != self.cells.columns[-1]
        order, is_sure = targets.likely_targets(columns, has_names, not is_cut_short)
        is_sure |= is_only_label and not self.ends_empty
        if label := self._beside_pixels():
            order, is_sure = [label, *order], True
        order = list(dict.fromkeys([*order, *self.columns]))
        together, parts = self.one_hot
        if parts and (order[0] in parts or not is_sure):
            return [together, *order], not (has_names or is_cut_short) and len(parts) > 2
        return [*order, together] if parts else order, is_sure

    def _may_be_target(self, column: Cells) -> bool:
        kind = self.proposed[column.name].kind
        if kind in ("number", "category") or targets.is_called_target(column.name):
            return True
        if kind == "left out":  # so that a "class" which never varies gets its own message
            return column.name.lower() in CLASS_WORDS
        return kind == "name" and column.has_classes and self.proposed[column.name].why != "dates"

    def _beside_pixels(self) -> str | None:
        """In a table of images, the end with the labels. A corner is mostly background."""
        names = list(self.columns)
        ends = [
            end
            for end, rest in ((names[0], names[1:]), (names[-1], names[:-1]))
            if 1 < len(counts := self.sample[end].counts) <= MOST_IMAGE_CLASSES
            and counts.max() < BACKGROUND * counts.sum()
            and are_pixels(rest, (self.sample[name].numbers for name in rest))
        ]
        return ends[0] if len(ends) == 1 else None

    def roles(
        self, target: str | int | None = None, chosen: Mapping[str, str] | None = None
    ) -> dict[str, ColumnRole]:
        """Each column's role. `chosen` holds those that the user has set."""
        if target is None:
            choices, is_sure = self.likely_targets()
            if not is_sure:
                cause = "The last column is empty. " if self.ends_empty else ""
                raise Doubt(
                    f"{cause}Which column is to be predicted? Likeliest first: "
                    f'{listed(choices, 8)}. Name it, as in target="{choices[0]}".',
                    choices,
                )
            target = choices[0]
        together, parts = self.one_hot
        names = parts if parts and target == together else [find_column(self, target)]
        roles = self.proposed | dict.fromkeys(names, ColumnRole("target"))
        if names[0] in parts:
            roles |= {
                name: ColumnRole("left out", "part of the target") for name in {*parts} - {*names}
            }
        roles |= self._beside(names, roles)
        for name, kind in (chosen or {}).items():
            check_choice("role", kind, ROLES)
            if kind == "target" and name not in names:
                raise InputError(f"Both “{names[0]}” and “{name}” are the target. Choose one.")
            if name not in names and kind != roles[name].kind:
                roles[name] = ColumnRole(kind, CHOSEN)
        return roles | _text_or_others(roles, chosen or {})

    def free_text(self, names: Collection[str]) -> list[str]:
        """Those of these columns that make up a row's text."""
        are_words = (n for n in names if self.proposed[n].why in (FREE_TEXT, MANY_VALUES, DECLARED))
        return texts.free_text([self.sample[name] for name in are_words])

    def _beside(self, target: list[str], roles: Mapping[str, ColumnRole]) -> dict[str, ColumnRole]:
        """The roles that can be told only once the target's columns are known."""
        pixels = _having(roles, "number", "category", "left out")
        if are_pixels(pixels, (self.columns[name].numbers for name in pixels)):
            return dict.fromkeys(pixels, ColumnRole("number", PIXEL))
        measured = _having(roles, *MEASURED)
        features = _having(roles, "number", "category")
        derived = self._derived(target[0], features) if len(target) == 1 else {}
        if set(measured) - set(derived):
            return derived
        if text := self.free_text(_having(roles, "name", "left out")):
            return derived | dict.fromkeys(text, ColumnRole("text"))
        # A toy table keeps what it has to offer, if only its row numbers.
        serials = [name for name in roles if roles[name].why == SERIALS and not measured]
        return dict.fromkeys(serials, ColumnRole("number"))

    def _derived(self, target: str, features: list[str]) -> dict[str, ColumnRole]:
        """Those that were made from the target."""
        # The codes of kinds, such as 1 for mammals, have no order that could be cut.
        name = words(target)
        are_kinds = name[0] == "column" or not CLASS_WORDS.isdisjoint(name)
        is_ordered = not (are_kinds and self.sample[target].has_classes)
        return {
            feature: ColumnRole("left out", why)
            for feature in features
            if leaks.why_derived(self.sample[feature], self.sample[target], is_ordered)  # quick
            and (why := leaks.why_derived(self.columns[feature], self.columns[target], is_ordered))
        }

    def feature_role(self, name: str) -> str:
        """What a column is if it has to be a feature."""
        if self.proposed[name].kind in MEASURED:
            return self.proposed[name].kind
        return "number" if self.sample[name].is_numeric else "category"

    def is_amount(self, roles: Mapping[str, ColumnRole]) -> tuple[bool, bool]:
        """Whether the target is an amount rather than classes, and whether that is sure."""
        name, *more = _having(roles, "target")
        column, holds = self.columns[name], self.declared.get(name, Declared()).holds
        if self.proposed[name].why.startswith(MIXED_UNITS):
            return True, True  # and reading it as one names the cells
        if more or holds == "category" or not column.is_numeric or len(column.counts) <= 2:
            return False, True
        if holds == "number" and name.lower() not in CLASS_WORDS:
            return True, True
        return targets.is_amount(column.known, name)

    def dataset(
        self,
        roles: Mapping[str, ColumnRole],
        regression: bool | None = None,
        test: Source | pd.DataFrame | None = None,
        name: str = "table",
        seed: int = 0,
    ) -> Dataset:
        parts, used = _having(roles, "target"), _having(roles, *MEASURED)
        target = parts[0] if len(parts) == 1 else self.one_hot[0]
        notes = self.notes + self._notes(roles)
        if not used:
            raise InputError(f"No column is left to measure distances on. {listed(notes, 6, ' ')}")
        if regression is None:
            regression, is_sure = self.is_amount(roles)
            if not is_sure:
                raise Doubt(
                    f"Are the numbers in “{target}” classes or an amount? Say regression=False "
                    f"for classes, or regression=True. The likelier is regression={regression}.",
                    ["amount", "classes"] if regression else ["classes", "amount"],
                    target,
                )
        match_case = self.options.match_case
        labels = labels_of([self.columns[part] for part in parts], regression, match_case, notes)
        columns = [
            column
            for feature in used
            for column in values.feature(
                self.columns[feature], roles[feature].kind, match_case, notes
            )
        ]
        # Words name a row better than numbers do, and many different ones better than few.
        naming = [self.sample[name] for name in _having(roles, "name")]
        naming.sort(key=lambda column: (column.is_numeric, -len(column.counts)))
        records = Records(
            names=self.cells[naming[0].name].array if naming else (),
            cells=self.cells,
            columns=columns,
            targets=parts,
            name_columns=[column.name for column in naming],
            options=self.options,
            leaks=self._leaks(roles, regression) if len(parts) == 1 else [],
        )
        if records.leaks:
            notes.append(records.leak_note)
        rows = Labelled(records, labels, np.zeros(len(labels), bool))
        if test is not None:
            try:
                rows = rows.with_test(values.read_like(records, test), notes)
            except InputError as error:
                raise InputError(f"In the test file: {error}") from None
        examples = rows.without_gaps(notes).without_empty_texts(notes).examples(target, notes)
        reading: dict[str, object] = {"target": target, **self.chosen_options}
        if chosen := {n: role.kind for n, role in roles.items() if role.why == CHOSEN}:
            reading["roles"] = chosen
        if self.is_amount(roles) != (regression, True):
            reading["regression"] = regression
        if test is not None:
            is_named = isinstance(test, str | Path)
            reading["test"] = Path(str(test)).name if is_named else f"test{Path(name).suffix}"
        return as_dataset(replace(examples, reading=reading), name, regression, seed)

    def _leaks(self, roles: Mapping[str, ColumnRole], regression: bool) -> list[str]:
        """A table's only feature is meant to give the answer, and so is an image's pixel."""
        target = self.sample[_having(roles, "target")[0]]
        features = [n for n in _having(roles, "number", "category") if roles[n].why != PIXEL]
        if len(_having(roles, *MEASURED)) == 1:
            return []
        return [n for n in features if leaks.gives_answer(self.sample[n], target, regression)]

    def _notes(self, roles: Mapping[str, ColumnRole]) -> list[str]:
        unused: dict[str, list[str]] = {}
        for name in _having(roles, "name", "left out"):
            unused.setdefault(roles[name].why, []).append(name)
        unused.pop(CHOSEN, None)
        return [f"Not a feature: {quoted(names)} ({why})." for why, names in unused.items()]


def _text_or_others(
    roles: Mapping[str, ColumnRole], chosen: Mapping[str, str]
) -> dict[str, ColumnRole]:
    """Words and measurements have no common scale. Whichever the user did not choose gives way."""
    text, others = _having(roles, "text"), _having(roles, "number", "category", "vector")
    if not (text and others):
        return {}
    if not any(name in chosen for name in text):
        return dict.fromkeys(text, ColumnRole("left out", FREE_TEXT))
    if both := [name for name in others if name in chosen]:
        raise InputError(
            f"Distances are measured on text or on other columns, not on both {quoted(text)} and "
            f"{quoted(both)}. Leave one of them out."
        )
    return dict.fromkeys(others, ColumnRole("left out", "distances are measured on the text"))


def _having(roles: Mapping[str, ColumnRole], *kinds: str) -> list[str]:
    return [name for name, role in roles.items() if role.kind in kinds]
