"""Ridge pulls each θ towards 0 in proportion to its size, so J is still a quadratic bowl."""

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.penalties.base import Penalty
from explorer.model.penalties.ridge_path import Spectrum


class Ridge(Penalty):
    title = say("ridge")
    formula = "½ Σθⱼ²"
    gradient_formula = "(λ / m) θ"
    stiffness = 1.0
    path = staticmethod(Spectrum)

    @staticmethod
    def size(slopes: Floats) -> Floats:
        squares: Floats = np.vecdot(slopes, slopes)
        return squares / 2

    def gradient(self, theta: Floats) -> Floats:
        gradient = self.weight * theta
        gradient[0] = 0.0
        return gradient
