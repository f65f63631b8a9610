"""Half the Poisson deviance, for a target that counts: h is the count to expect."""

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import say
from explorer.model.losses.base import MAE, RMSE, Loss, Score, Size
from explorer.notation import Operator

DEVIANCE = Score("deviance", say("deviance"), lambda p: 2 * p.mean(POISSON.value(p.y, p.z)))


class Poisson(Loss):
    name = "poisson"
    title = say("Poisson regression")
    formula = "y log(y / h) − (y − h)"
    python = "y * np.log(np.where(y > 0, y / h, 1)) - (y - h)"
    scores = DEVIANCE, RMSE, MAE
    judge = DEVIANCE
    hypothesis = Operator("exp({0})", r"\exp({0})", "EXP({0})", "np.exp({0})")
    link = Operator("log({0})", r"\ln({0})", "", "")
    ratio = say("rate ratio")
    need = say("the target must be a count, 0 or more")
    counts = True

    @np.errstate(over="ignore")
    def predict(self, z: Floats) -> Floats:
        return np.exp(z)

    curvature = predict

    def linked(self, h: Floats) -> Floats:
        return np.log(h)

    @np.errstate(all="ignore")
    def value(self, y: Floats, z: Floats) -> Floats:
        gap = z - np.log(y)  # this form does not cancel where the counts are large
        return np.where(y > 0, y * np.maximum(np.expm1(gap) - gap, 0), np.exp(z))

    def escapes(self, y: Floats) -> Floats:
        return np.sign(y) - 1

    def allows(self, y: Floats) -> Flags:
        return y >= 0

    def judged(self, size: Size) -> Size:
        return size * size


POISSON: Loss = Poisson()
