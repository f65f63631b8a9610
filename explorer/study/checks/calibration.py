"""Of the rows that are given a probability, are about that many positive?"""

import numpy as np

from explorer.messages import say
from explorer.study.charts.checks import calibration_chart, calibration_groups
from explorer.study.checks.finding import Evidence, Finding, Status
from explorer.study.explain.decisions import percent
from explorer.study.explain.statistics import FALSE_ALARMS

_LEAST_GAP = 0.05


def calibration(evidence: Evidence) -> Finding:
    """The Hosmer–Lemeshow test, on rows grouped by their probability."""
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
