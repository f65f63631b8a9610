"""A target that counts: does a line predict less than none, or do the counts vary too much?"""

import numpy as np

from explorer.messages import format_number, joined, say
from explorer.model.losses import POISSON
from explorer.study.charts.checks import error_spread
from explorer.study.charts.fit import fit_chart
from explorer.study.checks.finding import Evidence, Finding, Idea, Status
from explorer.study.data.dataset import Dataset
from explorer.study.data.shaping import with_loss
from explorer.study.explain.statistics import ROBUST, overdispersion

_COUNT_START = 10  # whole numbers that begin above this, such as prices, need be no counts


def predicts_negative_counts(dataset: Dataset) -> bool:
    fit, (_rows, X, y) = dataset.problem.fit, dataset.train.sample
    whole = not (dataset.design.transform or (y % 1).any())
    counts = whole and 0 <= fit.data.low[-1] <= _COUNT_START
    return bool(counts and np.min(X @ fit.coefficients + fit.intercept) < 0)


def negative_counts(evidence: Evidence) -> Finding:
    selection = evidence.dataset.selection
    sentence = say(
        "“{name}” looks like a count, yet some of its predictions are below 0. Those of Poisson "
        "regression never are.",
        name=selection.target,
    )
    idea = Idea(POISSON.title, with_loss(selection, POISSON.name), simplifies=True)
    return Finding(Status.WARNING, say("predicted"), sentence, {"": fit_chart}, ideas=(idea,))


def dispersion(evidence: Evidence) -> Finding:
    views = {"": error_spread}
    if (times := overdispersion(evidence.dataset)) is None:
        sentence = say("The counts vary about as much as Poisson counts do, or less.")
        return Finding(Status.FINE, say("none found"), sentence, views)
    shown = format_number(times, 3)
    sentence = say("The counts vary {times} times as much as Poisson counts would.", times=shown)
    return Finding(
        Status.WARNING, say("{times} times", times=shown), joined(sentence, ROBUST), views
    )
