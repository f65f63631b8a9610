"""Squared error, the loss of linear regression."""

import math

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.linalg.compress import Compressed
from explorer.model.losses.base import MAE, RMSE, Loss, Predicted, Score, root_mean_square


def _r2(rows: Predicted) -> float:
    """NaN for a target that is constant, but for rounding. With no intercept it is about 0."""
    y, h, w = rows.y, rows.h, rows.w
    if rows.through_origin:
        return 1 - float(np.divide(root_mean_square(y - h, w), root_mean_square(y, w)) ** 2)
    shifted = y - y[0]  # keeps the digits of a narrow target
    if np.ptp(shifted) <= 4 * np.spacing(abs(y[0])):
        return math.nan
    spread = root_mean_square(shifted - np.average(shifted, weights=w), w)
    return 1 - float(np.square(root_mean_square(y - h, w) / spread))


class Squared(Loss):
    name = "squared"
    title = say("Linear regression")
    formula = "(y − z)² / 2"
    python = "(y - h) ** 2 / 2"
    scores = Score("r2", say("R²"), _r2), RMSE, MAE
    most_curvature = 1.0
    quadratic = True

    def predict(self, z: Floats) -> Floats:
        return z

    def linked(self, h: Floats) -> Floats:
        return h

    def value(self, y: Floats, z: Floats) -> Floats:
        return (y - z) ** 2 / 2

    def residuals(self, y: Floats, z: Floats) -> Floats:
        return y - z

    def curvature(self, z: Floats) -> Floats:
        return np.ones_like(z)

    def scores_from_cost(self, misfit: float, data: Compressed) -> dict[str, float]:
        rmse = math.sqrt(2 * misfit)
        ratio = rmse / float(data.deviation[-1]) if data.varies[-1] else math.nan
        return {"r2": 1 - ratio * ratio, "rmse": rmse}


SQUARED: Loss = Squared()
