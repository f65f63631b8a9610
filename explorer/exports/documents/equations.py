"""The equation for the clipboard, with every digit that a prediction needs."""

import re
from operator import attrgetter

from explorer.exports.files.csv_files import as_text
from explorer.study.data.terms.expression import Notation, written
from explorer.study.explain.coefficients import signed_sum
from explorer.study.predict.trained import TrainedModel

_LATEX_WORDS = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def plain_equation(model: TrainedModel) -> str:
    factors = [f" * {term.factor(shown=False)}" for term in model.terms]
    return as_text(f"{model.fitted_name} = {signed_sum(_values(model), factors, repr, '-')}")


def latex_equation(model: TrainedModel) -> str:
    def number(value: float) -> str:
        return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", repr(value))

    latex = Notation(attrgetter("latex"), lambda read: _latex(read.column), _latex, number)
    factors = [rf" \, {written(term.expression, latex)}" for term in model.terms]
    fitted = model.design.fitted_name(model.target, attrgetter("latex"), _latex)
    return f"{fitted} = {signed_sum(_values(model), factors, number, '-')}"


def _values(model: TrainedModel) -> list[float]:
    return [model.intercept, *model.coefficients]


def _latex(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return _LATEX_WORDS.get(found[0], f"\\{found[0]}")

    return r"\text{" + re.sub(r"[\\^~{}$&#%_]", escape, " ".join(text.split())) + "}"
