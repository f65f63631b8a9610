"""A standalone numpy script. The user's text enters it only as Python literals."""

from explorer.exports.templates import render
from explorer.study.predict.prediction import fields
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import Kind


def model_script(model: TrainedModel) -> str:
    numbers = zip(model.scaling.offset, model.scaling.scale, model.theta[1:], strict=True)
    return render(
        "script.py.jinja",
        html=False,
        model=model,
        categories={field.name: list(field.levels) for field in fields(model) if field.levels},
        dates=[field.name for field in fields(model) if field.kind is Kind.DATE],
        terms=[
            (term.column, term.power or term.level, *values)
            for term, values in zip(model.terms, numbers, strict=True)
        ],
    )
