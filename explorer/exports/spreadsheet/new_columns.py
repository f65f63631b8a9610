"""The steps from the calculator's input cells to the columns as the model takes them.

Each operation of a formula has a cell, so no formula passes a spreadsheet's limits, and a gap is an
error that spreads as it does in the app.
"""

from collections.abc import Callable, Sequence

from explorer.exports.spreadsheet.entries import InputCell
from explorer.exports.spreadsheet.notation import quoted
from explorer.notation import Operation
from explorer.study.data.formulas.functions import kind_of
from explorer.study.data.terms.expression import Expression, Input
from explorer.study.predict.trained import TrainedModel


class Workings:
    """`place` names the cell of each step. The first are the entries' own, in their order."""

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
