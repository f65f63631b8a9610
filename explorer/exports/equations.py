"""The equation for the clipboard, with every digit that a prediction needs."""

import re
from operator import attrgetter

from explorer.exports.sheets import as_text
from explorer.study.data.terms import Input, Notation, written
from explorer.study.explain.coefficients import signed_sum
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import Kind
from explorer.tables.table import Table

_UNIX_DAY_ZERO = 25569  # 1970-01-01 as a spreadsheet counts days
_LATEX_WORDS = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def plain_equation(model: TrainedModel) -> str:
    factors = [f" * {term.factor}" for term in model.terms]
    return as_text(f"{model.fitted_name} = {signed_sum(_values(model), factors, repr, '-')}")


def latex_equation(model: TrainedModel) -> str:
    def number(value: float) -> str:
        return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", repr(value))

    latex = Notation(attrgetter("latex"), lambda read: _latex(read.column), _latex, number)
    factors = [rf" \, {written(term.expression, latex)}" for term in model.terms]
    target, transform = _latex(model.target), model.design.transform
    fitted = transform.operator.latex.format(target) if transform else target
    return f"{fitted} = {signed_sum(_values(model), factors, number, '-')}"


def spreadsheet_cells(model: TrainedModel, table: Table) -> dict[str, str]:
    """Where each feature's first value lies when the user's own file is open in a spreadsheet."""
    row = table.lines[0]
    return {name: f"{_letters(table.column(name).position)}{row}" for name in model.columns}


def spreadsheet_formula(model: TrainedModel, table: Table) -> str:
    """It calls no function, since their names differ by language."""
    cells = spreadsheet_cells(model, table)

    def cell(read: Input) -> str:
        place = cells[read.column]
        if read.kind is Kind.DATE:
            return f"({place}-{_UNIX_DAY_ZERO})"
        percent = read.kind is Kind.NUMBER and table.column(read.column).percent
        return f"({place}*100)" if percent else place

    def quoted(text: str) -> str:
        return '"' + text.replace('"', '""') + '"'

    def number(value: float) -> str:
        return repr(value).replace(".", table.layout.decimal).upper()

    sheet = Notation(attrgetter("sheet"), cell, quoted, number)
    factors = [f"*{written(term.expression, sheet)}" for term in model.terms]
    return "=" + signed_sum(_values(model), factors, number, "-")


def _values(model: TrainedModel) -> list[float]:
    return [model.intercept, *model.coefficients]


def _latex(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return _LATEX_WORDS.get(found[0], f"\\{found[0]}")

    return r"\text{" + re.sub(r"[\\^~{}$&#%_]", escape, " ".join(text.split())) + "}"


def _letters(index: int) -> str:
    ahead, letter = divmod(index, 26)
    return (_letters(ahead - 1) if ahead else "") + chr(ord("A") + letter)
