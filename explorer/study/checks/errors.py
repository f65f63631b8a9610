"""Do the errors behave as the loss assumes: in their spread, their shape and their order?"""

from dataclasses import replace
from functools import partial

import numpy as np

from explorer.messages import format_number, joined, say
from explorer.model.inference.diagnosis import diagnose
from explorer.model.losses import POISSON
from explorer.model.rows import Subset
from explorer.study.charts.diagnostics import (
    calibration_chart,
    calibration_groups,
    error_spread,
    errors_in_order,
    histogram,
    quantiles,
)
from explorer.study.charts.fit import fit_chart
from explorer.study.checks.finding import Evidence, Finding, Idea, Status, target_rescalings
from explorer.study.data.dataset import Dataset
from explorer.study.data.shaping import with_calendar, with_loss
from explorer.study.data.split import RowDependence
from explorer.study.explain.scores import percent
from explorer.study.explain.statistics import (
    FALSE_ALARMS,
    ROBUST,
    is_uneven,
    overdispersion,
    sizes_by_prediction,
)
from explorer.tables.table import Column

# Jarque–Bera is far from χ² in small samples: normal errors pass 25 about 1 time in 500 at worst.
_JARQUE_BERA = 25
_LEAST_SKEW = 0.5
_LEAST_EXCESS = 1.0
_SHAPE_VIEWS = {"quantiles": say("Q-Q plot"), "histogram": say("Histogram")}
_COUNT_START = 10  # whole numbers that begin above this, such as prices, need be no counts
_LEAST_GAP = 0.05
_LEAST_CORRELATION = 0.2


def spread(evidence: Evidence) -> Finding:
    """Are the errors equally large everywhere? Ordinary standard errors assume so."""
    dataset, views = evidence.dataset, {"": error_spread}
    if not is_uneven(dataset, evidence.diagnosis):
        sentence = say("The errors are of about the same size everywhere.")
        return Finding(Status.FINE, say("even"), sentence, views)
    cause = say("The size of the errors depends on the features.")
    ratio = sizes_by_prediction(dataset)
    if ratio and ratio > 1:
        cause = say(
            "Errors are {times} times as large for the highest third of the predictions as for "
            "the lowest.",
            times=format_number(ratio, 2),
        )
    elif ratio:
        cause = say(
            "Errors are {times} times as large for the lowest third of the predictions as for "
            "the highest.",
            times=format_number(1 / ratio, 2),
        )
    effect = say(
        "Prediction intervals are then too wide in some places and too narrow in others. The "
        "coefficients' intervals use robust errors, which allow for it."
    )
    ideas = target_rescalings(evidence.dataset)
    return Finding(Status.WARNING, say("uneven"), joined(cause, effect), views, ideas=ideas)


def normality(evidence: Evidence) -> Finding:
    """Do the errors follow a bell curve? Prediction intervals assume so."""
    dataset, views = evidence.dataset, {"quantiles": quantiles, "histogram": histogram}
    skew, kurtosis = evidence.diagnosis.skewness, evidence.diagnosis.kurtosis
    clear = dataset.train.count / 6 * (skew**2 + (kurtosis - 3) ** 2 / 4) > _JARQUE_BERA
    figures = say(
        "Skewness is {skew} and kurtosis {kurtosis}, against 0 and 3 for a bell curve.",
        skew=format_number(round(skew, 2), 3),
        kurtosis=format_number(kurtosis, 3),
    )
    if clear and skew >= _LEAST_SKEW:
        brief, cause = say("skewed"), say("Some rows lie far above their predictions.")
    elif clear and skew <= -_LEAST_SKEW:
        brief, cause = say("skewed"), say("Some rows lie far below their predictions.")
    elif clear and kurtosis - 3 >= _LEAST_EXCESS:
        brief, cause = say("heavy tails"), say("Large errors are commoner than in a bell curve.")
    elif clear and 3 - kurtosis >= _LEAST_EXCESS:
        brief, cause = say("too flat"), say("Small errors are rarer than in a bell curve.")
    else:
        sentence = joined(say("The errors do not clearly depart from a bell curve."), figures)
        return Finding(Status.FINE, say("near normal"), sentence, views, _SHAPE_VIEWS)
    sentence = joined(joined(cause, figures), say("Prediction intervals are then only rough."))
    ideas = target_rescalings(evidence.dataset)
    return Finding(Status.WARNING, brief, sentence, views, _SHAPE_VIEWS, ideas)


def predicts_negative_counts(dataset: Dataset) -> bool:
    fit, (_rows, X, y) = dataset.problem.fit, dataset.train.sample
    whole = not (dataset.design.transform or (y % 1).any())
    counts = whole and 0 <= fit.data.low[-1] <= _COUNT_START
    return bool(counts and np.min(X @ fit.coefficients + fit.intercept) < 0)


def negative_counts(evidence: Evidence) -> Finding:
    selection = evidence.dataset.selection
    sentence = say(
        "“{name}” looks like a count, yet some of its predictions are below 0. Those of Poisson "
        "regression never are, and the target's ⋯ menu has it.",
        name=selection.target,
    )
    idea = Idea(POISSON.title, with_loss(selection, POISSON.name), simplifies=True)
    return Finding(Status.WARNING, say("predicted"), sentence, {"": fit_chart}, ideas=(idea,))


def dispersion(evidence: Evidence) -> Finding:
    """Do the counts vary more than Poisson counts would?"""
    views = {"": error_spread}
    if (times := overdispersion(evidence.dataset)) is None:
        sentence = say("The counts vary about as much as Poisson counts do, or less.")
        return Finding(Status.FINE, say("none found"), sentence, views)
    shown = format_number(times, 3)
    sentence = say("The counts vary {times} times as much as Poisson counts would.", times=shown)
    return Finding(
        Status.WARNING, say("{times} times", times=shown), joined(sentence, ROBUST), views
    )


def calibration(evidence: Evidence) -> Finding:
    """Are rows positive as often as their probabilities say? It is the Hosmer–Lemeshow test."""
    from scipy.special import chdtrc

    dataset, views = evidence.dataset, {"": calibration_chart}
    fit, (_rows, X, _y) = dataset.problem.fit, dataset.train.sample
    counts, given, seen = calibration_groups(dataset, X @ fit.coefficients + fit.intercept)
    # A group that expects under one row of a class would swamp the test with a single miss.
    misses = (counts * (seen - given)) ** 2 / np.maximum(counts * given * (1 - given), 1)
    worst = int(np.abs(seen - given).argmax())
    clear = len(counts) > 2 and chdtrc(len(counts) - 2, misses.sum()) < FALSE_ALARMS
    if not clear or abs(seen[worst] - given[worst]) < _LEAST_GAP:
        sentence = say("Rows are positive about as often as the model's probabilities say.")
        return Finding(Status.FINE, say("in line"), sentence, views)
    sentence = say(
        "Of the rows given about {given}, {seen} are positive. The model lacks a curve or an "
        "interaction, so read its probabilities with care.",
        given=percent(given[worst]),
        seen=percent(seen[worst]),
    )
    return Finding(Status.WARNING, say("out of line"), sentence, views)


def time_order(evidence: Evidence) -> Finding:
    """Does each error resemble the one before? Every standard error assumes not."""
    from scipy.special import ndtr

    dataset, train = evidence.dataset, evidence.dataset.train
    rows, value = train.rows.every, evidence.diagnosis.durbin_watson
    clock = RowDependence(dataset.table, dataset.selection, rows).date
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
    ideas = _calendar_ideas(dataset, clock) if clock else []
    return Finding(Status.WARNING, say("correlated"), sentence, views, ideas=(*ideas,))


def _calendar_ideas(dataset: Dataset, clock: Column) -> list[Idea]:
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
