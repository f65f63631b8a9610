"""A standalone numpy script. The user's text enters it only as Python literals."""

from operator import attrgetter

from explorer.exports.templates import render
from explorer.study.data.terms import Notation, written
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import Kind

_PYTHON = Notation(attrgetter("python"), lambda read: f"x[{read.column!r}]", repr)


def model_script(model: TrainedModel) -> str:
    numbers = zip(model.scaling.offset, model.scaling.scale, model.theta[1:], strict=True)
    return render(
        "script.py.jinja",
        html=False,
        model=model,
        categories={column: list(levels) for column, levels in model.design.levels.items()},
        dates=[read.column for read in model.design.inputs if read.kind is Kind.DATE],
        terms=[
            (written(term.expression, _PYTHON), *values)
            for term, values in zip(model.terms, numbers, strict=True)
        ],
    )
