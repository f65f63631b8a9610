"""The Bias and variance page: validated error against the degree, and against the rows."""

from functools import partial

from explorer.messages import say
from explorer.session.core.jobs import Task
from explorer.session.pages.advice import Advice, awaiting, for_each_model
from explorer.session.plots.base import ResultPlot
from explorer.session.study import OpenStudy
from explorer.study.charts.bias_variance import degree_chart, learning_chart
from explorer.study.run import Need
from explorer.study.selection.bias_variance import ErrorsByDegree, ErrorsByRows, by_degree, by_rows

_DEGREES: Task[ErrorsByDegree] = Task(say("Trying each degree"))
_LEARNING_CURVE: Task[ErrorsByRows] = Task(say("Validating"))


def degrees_on_show(study: OpenStudy) -> ErrorsByDegree | None:
    return for_each_model(study, _DEGREES, by_degree, study.preparation.preview)


def learning_on_show(study: OpenStudy) -> ErrorsByRows | None:
    return for_each_model(
        study, _LEARNING_CURVE, by_rows, study.preparation.preview, Need.SQUARED_ERROR
    )


def degree_advice(study: OpenStudy) -> Advice:
    if (found := degrees_on_show(study)) is None:
        return awaiting(study, _DEGREES)
    if not found.improves:
        return Advice(found.sentence())
    return Advice(
        found.sentence(),
        say("Use degree {degree}", degree=found.simplest),
        say("The lowest degree whose error is within one standard error of the least."),
        partial(use_degree, study, found.simplest),
    )


def learning_advice(study: OpenStudy) -> Advice:
    if found := learning_on_show(study):
        return Advice(found.sentence())
    return awaiting(study, _LEARNING_CURVE)


def use_degree(study: OpenStudy, degree: int) -> None:
    study.typos.pop("degree", None)
    study.reshape(lambda selection: selection.changed(degree=degree))


class DegreePlot(ResultPlot[ErrorsByDegree]):
    """Error against degree. A click chooses that degree."""

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        found = degrees_on_show(study)
        if found and 1 <= round(x) <= len(found.validated):
            use_degree(study, round(x))


BIAS_VARIANCE_PLOTS = (
    DegreePlot("degrees", say("Error against degree"), degrees_on_show, degree_chart),
    ResultPlot("learning", say("Error against rows"), learning_on_show, learning_chart),
)
