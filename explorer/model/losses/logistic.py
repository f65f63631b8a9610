"""Log loss, for a target of two classes: h is the probability that y is 1."""

import math

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import say
from explorer.model.losses.base import Loss, Predicted, Score, Size
from explorer.notation import Operator

_FARTHEST = 700.0  # of z; its exponential still fits in a float


def ranked(rows: Predicted) -> tuple[Floats, Floats, Floats]:
    """Each distinct h, the highest first; and the negatives and the positives that lie above it.

    Those two have one more entry, for all the rows. As shares, they are the ROC curve.
    """
    order = np.argsort(-rows.z)
    z, y, w = rows.z[order], rows.y[order], 1.0 if rows.w is None else rows.w[order]
    last = np.append(z[1:] != z[:-1], True)
    false, true = (np.append(0.0, np.cumsum(own * w)[last]) for own in (1 - y, y))
    return rows.h[order][last], false, true


def _auc(rows: Predicted) -> float:
    _h, false, true = ranked(rows)
    both = false[-1] * true[-1]
    return float(np.trapezoid(true, false) / both) if both else math.nan


LOG_LOSS = Score("log_loss", say("log loss"), lambda p: p.mean(LOGISTIC.value(p.y, p.z)))
ACCURACY = Score("accuracy", say("accuracy"), lambda p: p.mean((p.h >= p.threshold) == p.y))


class Logistic(Loss):
    name = "logistic"
    title = say("Logistic regression")
    formula = "log(1 + eᶻ) − yz"
    python = "np.logaddexp(0, z) - y * z"
    scores = LOG_LOSS, ACCURACY, Score("auc", say("AUC"), _auc)
    judge = LOG_LOSS
    hypothesis = Operator(
        "1 / (1 + exp(−({0})))",
        r"\frac{{1}}{{1 + e^{{-{0}}}}}",
        "(1+TANH({0}/2))/2",  # EXP would overflow, far from the boundary
        "np.exp(-np.logaddexp(0, -{0}))",
    )
    link = Operator("logit {0}", r"\operatorname{{logit}} {0}", "", "")
    ratio = say("odds ratio")
    need = say("the target must be 0 or 1")
    most_curvature = 0.25
    classes = True

    def predict(self, z: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(np.minimum(-z, _FARTHEST))))

    def linked(self, h: Floats) -> Floats:
        return np.log(h / (1 - h))

    def value(self, y: Floats, z: Floats) -> Floats:
        miss = z * (1 - 2 * y)  # above 0 on the wrong side of the boundary
        return np.maximum(miss, 0) + np.log1p(np.exp(-np.abs(miss)))

    def slope(self, y: Floats, z: Floats) -> Floats:
        """h − y, in a form that keeps its digits where h is all but 1."""
        sign = 1 - 2 * y
        return sign * self.predict(z * sign)

    def value_and_slope(self, y: Floats, z: Floats) -> tuple[Floats, Floats]:
        """Both from one exponential, which is most of an epoch's work."""
        sign = 1 - 2 * y
        if (miss := z * sign).max() > _FARTHEST:
            return self.value(y, z), self.slope(y, z)
        odds = np.exp(miss, out=miss)
        sign *= odds
        sign /= odds + 1
        return np.log1p(odds, out=odds), sign

    def curvature(self, z: Floats) -> Floats:
        odds = np.exp(-np.abs(z))
        return np.asarray(odds / (1 + odds) ** 2)

    def escapes(self, y: Floats) -> Floats:
        return 2 * y - 1

    def allows(self, y: Floats) -> Flags:
        return np.asarray((y == 0) | (y == 1))

    def judged(self, size: Size) -> Size:
        return size * size / 2


LOGISTIC: Loss = Logistic()
