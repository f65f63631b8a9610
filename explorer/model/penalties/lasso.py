"""Lasso pulls each θ towards 0 with the same force, which holds the weak ones at exactly 0."""

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.penalties.base import Penalty
from explorer.model.penalties.lasso_path import Homotopy


class Lasso(Penalty):
    title = say("lasso")
    formula = "Σ|θⱼ|"
    proximal_formula = "sign(z) max(|z| − αλ / m, 0)"
    kinked = True
    per_row = True
    path = staticmethod(Homotopy)

    @staticmethod
    def size(slopes: Floats) -> Floats:
        total: Floats = np.abs(slopes).sum(axis=-1)
        return total

    def kink_slopes(self, theta: Floats) -> Floats:
        return np.append(0.0, self.weight * np.sign(theta[1:]))

    def proximal(self, theta: Floats, alpha: float) -> Floats:
        """The soft threshold."""
        threshold = alpha * self.weight
        shrunk = theta - np.minimum(np.maximum(theta, -threshold), threshold)
        shrunk[0] = theta[0]
        return shrunk
