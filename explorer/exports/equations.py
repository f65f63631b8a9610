"""The equation for the clipboard, with every digit that a prediction needs."""

import re

from explorer.exports.sheets import as_text
from explorer.study.data.terms import Term
from explorer.study.explain.coefficients import signed_sum
from explorer.study.predict.trained import TrainedModel
from explorer.tables.table import Table

_UNIX_DAY_ZERO = 25569  # 1970-01-01 as a spreadsheet counts days
_LATEX_WORDS = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def plain_equation(model: TrainedModel) -> str:
    names = [f"[{term.name}]" if term.level is not None else term.name for term in model.terms]
    factors = [f" * {name}" for name in names]
    return as_text(f"{model.target} = {signed_sum(_values(model), factors, repr, '-')}")


def latex_equation(model: TrainedModel) -> str:
    def factor(term: Term) -> str:
        if term.level is not None:
            return rf" \, [{_latex(term.column)} = {_latex(term.level)}]"
        return rf" \, {_latex(term.column)}{_power(term, '^{{{}}}')}"

    def number(value: float) -> str:
        return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", repr(value))

    factors = [factor(term) for term in model.terms]
    return f"{_latex(model.target)} = {signed_sum(_values(model), factors, number, '-')}"


def spreadsheet_cells(model: TrainedModel, table: Table) -> dict[str, str]:
    """Where each feature's first value lies when the user's own file is open in a spreadsheet."""
    row = table.lines[0]
    return {name: f"{_letters(table.column(name).position)}{row}" for name in model.columns}


def spreadsheet_formula(model: TrainedModel, table: Table) -> str:
    """It calls no function, since their names differ by language."""
    cells = spreadsheet_cells(model, table)

    def factor(term: Term) -> str:
        cell = cells[term.column]
        if term.level is not None:
            quoted = term.level.replace('"', '""')
            return f'*({cell}&""="{quoted}")'  # &"" lets a category that looks like a number match
        value = f"({cell}-{_UNIX_DAY_ZERO})" if term.kind == "date" else cell
        if table.column(term.column).percent:
            value = f"({cell}*100)"
        return f"*{value}{_power(term, '^{}')}"

    def number(value: float) -> str:
        return repr(value).replace(".", table.layout.decimal).upper()

    return "=" + signed_sum(_values(model), [factor(term) for term in model.terms], number, "-")


def _values(model: TrainedModel) -> list[float]:
    return [model.intercept, *model.coefficients]


def _power(term: Term, pattern: str) -> str:
    return "" if term.power == 1 else pattern.format(term.power)


def _latex(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return _LATEX_WORDS.get(found[0], f"\\{found[0]}")

    return r"\text{" + re.sub(r"[\\^~{}$&#%_]", escape, " ".join(text.split())) + "}"


def _letters(index: int) -> str:
    ahead, letter = divmod(index, 26)
    return (_letters(ahead - 1) if ahead else "") + chr(ord("A") + letter)
