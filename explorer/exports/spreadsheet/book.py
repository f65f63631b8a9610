"""The calculator's sheets, and what they all refer to."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from explorer.exports.spreadsheet import pages as look
from explorer.exports.spreadsheet.entries import InputCell, Lists, choices, key_of
from explorer.exports.spreadsheet.notation import quoted, term_formulas
from explorer.exports.spreadsheet.pages import Style, Worksheet
from explorer.messages import _, parse_number, say
from explorer.notation import Operation
from explorer.study.data.dataset import Dataset
from explorer.study.data.formulas.functions import computed, kind_of
from explorer.study.data.terms.categories import code_label
from explorer.study.data.terms.expression import Expression, Input, in_words
from explorer.study.data.terms.kinds import Level
from explorer.study.predict.cases import (
    Field,
    completed,
    fields,
    file_fields,
    predict_case,
    typical_row,
    with_formulas,
)
from explorer.study.predict.trained import TrainedModel

TOP = 3  # the row of the headings, on all but the first page
FIRST_INPUT = 8  # the row, on the first page
NO_ANSWER = quoted("—")
_GAPS = ("", "na", "n/a", "n.a.", "nan", "null", "?")


def only_if(tests: Sequence[str], formula: str) -> str:
    return f"IF(AND({','.join(tests)}),{formula},NA())" if tests else formula


class Workings:
    """The steps from the input cells to the columns as the model takes them.

    Each operation of a formula has a cell, so no formula passes a spreadsheet's limits, and a gap
    is an error that spreads as it does in the app. `place` names the cell of each step. The first
    are the entries' own, in their order.
    """

    def __init__(
        self,
        model: TrainedModel,
        entries: Sequence[InputCell],
        new: Sequence[InputCell],
        cells: Sequence[str],
        place: Callable[[int], str],
    ) -> None:
        self._place, self._trees = place, {each.name: each.tree for each in model.new}
        self._typed = {e.field.name: e.as_read(at) for e, at in zip(entries, cells, strict=True)}
        self._done: dict[Expression, str] = {}
        # Each has its formula, and the entry or the part of a tree that it stands for.
        self.formulas: list[tuple[str, InputCell | Expression]] = []
        self.taken = {
            entry.field.name: self._added(entry.taken(at), entry)
            for entry, at in zip(entries, cells, strict=True)
        }
        for each in model.new:  # in order, so that a long chain of them needs no recursion
            self._done[Input(each.name, kind_of(each.tree))] = self._cell(each.tree)
        for entry in new:
            value = self._cell(self._trees[entry.field.name])
            value += f"+{entry.day_of_1970}" if entry.is_date else ""
            self.taken[entry.field.name] = self._added(entry.of_formula(value), entry)

    def _added(self, formula: str, of: InputCell | Expression) -> str:
        self.formulas.append((formula, of))
        return self._place(len(self.formulas) - 1)

    def _cell(self, tree: Expression) -> str:
        if not isinstance(tree, Input | Operation):
            return quoted(tree) if isinstance(tree, str) else f"({tree!r})"
        if tree not in self._done:
            if isinstance(tree, Input):
                formula = self._typed[tree.column]
            else:
                formula = tree.operator.sheet.format(*map(self._cell, tree.operands))
            self._done[tree] = self._added(formula, tree)
        return self._done[tree]


class Book:
    def __init__(self, file: Any, model: TrainedModel, dataset: Dataset) -> None:
        self.model, self.design, self.table = model, model.design, dataset.table
        self.front = Worksheet(file, _("Calculator"))
        self.many = Worksheet(file, _("Many rows"))
        self.terms = Worksheet(file, _("Coefficients"))
        self.working = Worksheet(file, _("Workings"))
        self.free_column = 3  # of the workings, after the values as taken
        typed = file_fields(model)
        row = {field.name: field.typical for field in typed} | typical_row(dataset)
        self._example = {field.name: field.column(np.array([row[field.name]])) for field in typed}
        values = completed(model, typed, {name: np.array([value]) for name, value in row.items()})
        example = {name: float(value[0]) for name, value in values.items()}
        every = self._entries(example, [*typed, *(f for f in fields(model) if f not in typed)])
        self.entries, self._new = every[: len(typed)], every[len(typed) :]
        self._ties = [self.listed(_("Tie among the terms"), tie.factors) for tie in model.ties]
        self.case = predict_case(model, example)
        self.x = self.design.matrix(values)[0]
        self.intercept = self.terms.at(TOP + 1, 1)
        self.coefficients = self.terms.at(TOP + 2, 1, len(model.terms))
        self.fitted = self.terms.at(TOP + 2 + len(model.terms), 3)
        cells = [self.front.at(FIRST_INPUT + at, 2) for at in range(len(typed))]
        self.workings = self.steps(cells, lambda at: self.working.at(TOP + 1 + at, 1))
        self.taken = self.workings.taken
        self.called = self.predicted = str(say("Predicted {target}", target=model.target))
        if self.design.positive is not None:
            self.predicted = self.design.response(model.target)

    def listed(self, title: str, items: Sequence[float | str]) -> str:
        """Write a list in the workings' next free column, and return its address."""
        column, self.free_column = self.free_column, self.free_column + 1
        self.working.headings(TOP, column, title)
        for row, item in enumerate(items, TOP + 1):
            self.working.put(row, column, item, look.ROW)
        return self.working.at(TOP + 1, column, len(items))

    def _entries(self, example: Mapping[str, float], needed: list[Field]) -> list[InputCell]:
        """Make the input cells, and write the lists that they refer to."""
        page = self.working
        page.title(_("Workings"), _("The other sheets rely on these cells."))
        page.headings(TOP, 0, _("Feature"), _("As taken"))
        page.sheet.set_column(0, 16_383, 20)
        marks = [*_GAPS, *map(key_of, self.model.reading.missing)]
        # A number such as −9.9 is compared as text, which has the spreadsheet's decimal mark.
        codes = [code_label(n) for mark in marks if (n := parse_number(mark)) is not None]
        marks += [code.replace(".", point) for code in codes for point in ".,"]
        gaps = self.listed(_("Marks of a gap"), sorted(set(marks)))
        longest = max(1, *(len(field.levels) for field in needed))
        self.listed(_("Position"), range(1, longest + 1))
        entries, positions = [], self.free_column - 1
        for field in needed:
            lists = Lists(gaps)
            if field.levels:
                levels = self.listed(field.name, choices(field))
                keys = self.listed("", [*map(key_of, field.levels)])
                lists = Lists(gaps, levels, keys, page.at(TOP + 1, positions, len(field.levels)))
            own = self.table.column(field.name).spec.codes
            entries.append(InputCell(field, self.design, lists, example[field.name], own))
        return entries

    def steps(self, cells: Sequence[str], place: Callable[[int], str]) -> Workings:
        return Workings(self.model, self.entries, self._new, cells, place)

    def in_the_example(self, step: InputCell | Expression) -> tuple[str, float | str]:
        """A step's label, and its value."""
        if isinstance(step, InputCell):
            return step.field.name, step.as_taken(step.example)
        made = computed("", step, with_formulas(self.model, self._example), 1)
        label = step.operator.text if isinstance(step, Operation) else in_words(step)
        return label, made.levels[0] if made.levels else float(made.values[0])

    def supported(self, times_terms: str, taken: Mapping[str, str]) -> list[str]:
        """The tests that a case is like the training rows. In `times_terms`, {0} is a tie."""
        tests = [f"ISNUMBER({taken[name]})" for name in self.design.sole_levels]
        return tests + [
            f"ABS(SUMPRODUCT({times_terms.format(factors)})-({tie.value!r}))<={tie.slack!r}"
            for tie, factors in zip(self.model.ties, self._ties, strict=True)
        ]

    def label(self, entry: InputCell) -> str:
        """An input's name, with the unit that the file's cells had, as it takes bare numbers."""
        name = entry.field.name
        spec = self.table.column(name).spec
        unit = _("seconds") if spec.clock else spec.unit
        return f"{name} ({unit})" if unit else name

    def unit(self, entry: InputCell) -> Style:
        """The style that shows a typed 12 as 12%, where the model takes 12% as 12."""
        points = not entry.field.levels and self.table.column(entry.field.name).percent
        return {"num_format": 'General"%"'} if points else {}

    def formulas(self, taken: Mapping[str, str]) -> list[str]:
        def is_level(term: Level) -> str:
            return f"({taken[term.column]}={self.design.levels[term.column].index(term.level) + 1})"

        every = *self.entries, *self._new
        dates = {e.field.name: taken[e.field.name] for e in every if e.is_date}
        zeros = {entry.field.name: entry.day_of_1970 for entry in every}
        numbers = {**taken, **{name: f"({date}-{zeros[name]})" for name, date in dates.items()}}
        # 1* makes a number of TRUE.
        return [f"1*{text}" for text in term_formulas(self.design, numbers, dates, is_level)]

    def own_units(self, fitted: str, taken: Mapping[str, str] | None = None) -> str:
        """The formula for the prediction from z; by default, for the case on the first page."""
        cells = taken or self.taken
        return self.design.prediction_written(fitted, attrgetter("sheet"), cells.__getitem__)

    @property
    def rounded(self) -> Style:
        return look.figures_of(self.case.prediction or 1, 5)
