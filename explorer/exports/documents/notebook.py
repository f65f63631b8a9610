"""A model as a notebook or a prompt shows it: its equation, coefficients and plots."""

from base64 import b64encode

from explorer.exports.documents.templates import render
from explorer.exports.images.picture import chart_image
from explorer.messages import Message, _, format_number, say
from explorer.study.charts.cost import cost_chart
from explorer.study.charts.fit import fit_chart
from explorer.study.explain.coefficients import TextTable, equation
from explorer.study.explain.concerns import assess
from explorer.study.explain.scores import scores_grid
from explorer.study.predict.trained import TrainedModel
from explorer.study.run import OUTCOMES, Moment

_EQUATION_LETTERS = 400
_OPEN_ROWS = 12  # a longer table of coefficients starts folded


def summary_text(model: TrainedModel) -> str:
    return f"<{_equation(model)} ({OUTCOMES[model.training.outcome]})>"


def notebook_html(model: TrainedModel, moment: Moment | None) -> str:
    """A model as a notebook shows it. A loaded one has no `moment`, and so no plots."""
    charts = (fit_chart(moment), cost_chart(moment)) if moment else ()
    return render(
        "notebook.html.jinja",
        equation=_equation(model),
        verdict=assess(moment).sentence if moment else _ending(model),
        coefficients=_coefficients(model),
        folded=len(model.terms) >= _OPEN_ROWS,
        metrics=scores_grid(model.metrics, model.design, model.target, model.training.outcome),
        notes=moment.run.dataset.notes if moment else model.notes,
        plots=[(chart.title, b64encode(chart_image(chart, "png")).decode()) for chart in charts],
    )


def _ending(model: TrainedModel) -> Message:
    training = model.training
    outcome = OUTCOMES[training.outcome]
    return say("Saved at epoch {epoch}: {outcome}.", epoch=training.epochs, outcome=outcome)


def _equation(model: TrainedModel) -> str:
    """The equation, less the terms that count for nothing."""
    kept = [
        (t.factor(shown=True), v) for t, v in zip(model.terms, model.coefficients, strict=True) if v
    ]
    values = [model.intercept, *(value for _factor, value in kept)]
    return equation(
        model.fitted_name, [factor for factor, _value in kept], values, _EQUATION_LETTERS
    )


def _coefficients(model: TrainedModel) -> TextTable:
    optimum = model.optimum
    columns = {
        _("real units"): (model.intercept, *model.coefficients),
        _("exact"): (optimum.intercept, *optimum.coefficients),
        _("std. error"): optimum.std_errors,
    }
    shown = {name: values for name, values in columns.items() if values}
    names = (_("intercept"), *(term.label for term in model.terms))
    rows = zip(names, *(map(format_number, values) for values in shown.values()), strict=True)
    return TextTable((_("term"), *shown), (*rows,))
