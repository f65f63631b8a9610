"""Does the model's shape suit the rows? To add a check, write its function and list it here."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.messages import Message, say
from explorer.progress import Progress, stage, unwatched
from explorer.study.checks.collinearity import collinearity
from explorer.study.checks.curvature import curvature
from explorer.study.checks.evidence import Evidence, why_unchecked
from explorer.study.checks.finding import Finding, Standing
from explorer.study.checks.influence import influence
from explorer.study.checks.interactions import interactions
from explorer.study.checks.normality import normality
from explorer.study.checks.spread import spread
from explorer.study.checks.time_order import time_order
from explorer.study.data.dataset import Dataset
from explorer.study.explain.statistics import diagnosis_of


@dataclass(frozen=True)
class Check:
    title: Message
    find: Callable[[Evidence], Finding]


CHECKS = {
    "curvature": Check(say("Curvature"), curvature),
    "interactions": Check(say("Interactions"), interactions),
    "spread": Check(say("Spread of errors"), spread),
    "normality": Check(say("Shape of errors"), normality),
    "influence": Check(say("Influential rows"), influence),
    "time": Check(say("Errors in time"), time_order),
}
TITLES = {key: check.title for key, check in CHECKS.items()} | {"collinearity": say("Collinearity")}


def run_checks(dataset: Dataset, progress: Progress = unwatched) -> dict[str, Finding]:
    """Of the least-squares fit, so they hold for every run on these rows and terms."""
    diagnosis = diagnosis_of(dataset, stage(progress, 0, 0.5))
    reason = why_unchecked(dataset)
    with np.errstate(all="ignore"):
        if diagnosis is None or reason:
            unchecked = Finding(Standing.UNKNOWN, say("cannot tell"), reason or _NO_ERRORS)
            found = dict.fromkeys(CHECKS, unchecked)
        else:
            evidence = Evidence(dataset, diagnosis, lambda share: progress(0.5))
            found = {key: check.find(evidence) for key, check in CHECKS.items()}
        return found | {"collinearity": collinearity(dataset)}  # it needs no errors


def most_pressing(findings: dict[str, Finding]) -> str:
    urgency = {key: (each.warns, each.first_suspect, each.gain) for key, each in findings.items()}
    return max(urgency, key=urgency.__getitem__)


_NO_ERRORS = say("The fit is exact, so there are no errors to check.")
