"""Are the errors equally large everywhere? Ordinary standard errors assume so."""

import numpy as np

from explorer.messages import format_number, joined, say
from explorer.study.charts.checks import error_spread
from explorer.study.checks.evidence import Evidence
from explorer.study.checks.finding import FALSE_ALARMS, Finding, Standing, target_rescalings

_LEAST_R2 = 0.02  # of the squared errors on the terms: their size then varies by about a tenth
_LEAST_RATIO = 1.3


def spread(evidence: Evidence) -> Finding:
    from scipy.special import chdtrc

    dataset, score = evidence.dataset, evidence.diagnosis.breusch_pagan
    terms, views = dataset.exact.rank, {"": error_spread}
    with_terms = score - terms >= _LEAST_R2 * dataset.train.count
    with_terms &= bool(chdtrc(terms, score) < FALSE_ALARMS)

    # Among many terms, Breusch–Pagan can miss the commonest pattern, so that has its own test.
    sizes = np.abs(evidence.errors[np.argsort(evidence.fitted, kind="stable")])
    trend = np.corrcoef(sizes, np.arange(len(sizes)))[0, 1]
    low, _middle, high = (float(third.mean()) for third in np.array_split(sizes, 3))
    ratio = max(low, high) / max(min(low, high), 1e-3)
    with_size = terms and ratio >= _LEAST_RATIO and chdtrc(1, len(sizes) * trend**2) < FALSE_ALARMS

    if not (with_terms or with_size):
        sentence = say("The errors are of about the same size everywhere.")
        return Finding(Standing.FINE, say("even"), sentence, views)
    cause, times = say("The size of the errors depends on the features."), format_number(ratio, 2)
    if with_size and high > low:
        cause = say(
            "Errors are {times} times as large for the highest third of the predictions as for "
            "the lowest.",
            times=times,
        )
    elif with_size:
        cause = say(
            "Errors are {times} times as large for the lowest third of the predictions as for "
            "the highest.",
            times=times,
        )
    effect = say(
        "Prediction intervals are then too wide in some places and too narrow in others, and "
        "robust errors are safer than ordinary ones."
    )
    ideas = target_rescalings(dataset.selection)
    return Finding(Standing.WARNING, say("uneven"), joined(cause, effect), views, ideas=ideas)
