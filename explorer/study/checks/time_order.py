"""Does each error resemble the one before? Every standard error assumes not."""

from dataclasses import replace
from functools import partial

import numpy as np

from explorer.arrays import Ints
from explorer.messages import format_number, joined, say
from explorer.model.inference.diagnosis import diagnose
from explorer.model.rows import Subset
from explorer.study.charts.checks import errors_in_order
from explorer.study.checks.finding import Evidence, Finding, Idea, Status
from explorer.study.data.dataset import Dataset
from explorer.study.data.shaping import with_calendar
from explorer.study.explain.statistics import FALSE_ALARMS
from explorer.tables.options import Kind
from explorer.tables.table import Column

_LEAST_CORRELATION = 0.2


def time_order(evidence: Evidence) -> Finding:
    from scipy.special import ndtr

    dataset, train = evidence.dataset, evidence.dataset.train
    rows = train.rows.every
    clock, value = _clock(dataset, rows), evidence.diagnosis.durbin_watson
    order = say("in the order of the file")
    if clock:
        order, days = say("in the order of {name}", name=clock.name), clock.values[rows]
        steps = np.diff(days)
        if (steps < 0).any() and (steps > 0).any():
            in_time = Subset(dataset.problem.working_rows, np.argsort(days, kind="stable"))
            again = diagnose(in_time, dataset.problem.fit, evidence.progress)
            value = again.durbin_watson if again else value
    views = {"": partial(errors_in_order, clock=clock)}
    figure = say(
        "Durbin–Watson is {value} {order}, where 2 means no link.",
        value=format_number(value, 3),
        order=order,
    )
    correlation = 1 - value / 2
    chance = 2 * ndtr(-abs(correlation) * np.sqrt(train.count))
    if abs(correlation) < _LEAST_CORRELATION or chance >= FALSE_ALARMS:
        sentence = joined(say("One row's error says little about the next."), figure)
        return Finding(Status.FINE, say("independent"), sentence, views)
    cause = say("Each error tends to undo the one before.")
    if correlation > 0:
        cause = say("Each error resembles the one before, so the fit seems surer than it is.")
    sentence = joined(cause, figure)
    if not clock:
        sorted_by = say("The rows may be in time order, or sorted by something else.")
        sentence = joined(sentence, sorted_by)
    ideas = _ideas(dataset, clock) if clock else []
    return Finding(Status.WARNING, say("correlated"), sentence, views, ideas=(*ideas,))


def _clock(dataset: Dataset, rows: Ints) -> Column | None:
    """A date that every training row has; one that the model uses, if there is one."""
    dates = [
        column
        for column in dataset.table.columns
        if column.kind is Kind.DATE
        and column.low < column.high
        and not np.isnan(column.values[rows]).any()
    ]
    return min(dates, key=lambda date: date.name not in dataset.design.columns, default=None)


def _ideas(dataset: Dataset, clock: Column) -> list[Idea]:
    selection, name = dataset.selection, clock.name
    parts = {
        "month": say("The month of {name}", name=name),
        "weekday": say("The weekday of {name}", name=name),
    }
    if (clock.values % 1 > 0).any():
        parts["hour"] = say("The hour of {name}", name=name)
    ideas = [
        Idea(title, with_calendar(selection, name, part), part)
        for part, title in parts.items()
        if (name, part) not in selection.calendar
    ]
    if name not in selection.features:
        trend = replace(selection, features=(*selection.features, name))
        ideas.append(Idea(say("A trend in {name}", name=name), trend, "trend"))
    return ideas
