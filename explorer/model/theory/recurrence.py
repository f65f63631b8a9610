"""Optimizers that are linear in the gradient, as seen along one eigenvector of XᵀX / m.

There the error follows e′ = trace·e − determinant·e₋₁, and both depend only on β and on the
*pull* αλ. Without momentum, each is plain descent: e′ = (1 − αλ) e.
"""

import math
from typing import Protocol

from explorer.arrays import Floats


class Recurrence(Protocol):
    def trace_and_determinant(self, pull: Floats, beta: float) -> tuple[Floats, Floats | float]: ...

    def stable_pull(self, beta: float) -> float:
        """Past this, the error grows."""
        ...

    def automatic_pull(self, beta: float) -> float: ...

    def best_momentum(self, flattest_pull: float, steepest_pull: float) -> float:
        """The β that damps the flattest direction critically."""
        ...


class HeavyBall:
    def trace_and_determinant(self, pull: Floats, beta: float) -> tuple[Floats, float]:
        return 1 + beta - pull, beta

    def stable_pull(self, beta: float) -> float:
        return 2 * (1 + beta)

    def automatic_pull(self, beta: float) -> float:
        return 1 + beta

    def best_momentum(self, flattest_pull: float, steepest_pull: float) -> float:
        return (1 - math.sqrt(min(1.0, flattest_pull))) ** 2


class LookAhead:
    """Nesterov's. Momentum lowers its stable limit, where it raises the heavy ball's."""

    def trace_and_determinant(self, pull: Floats, beta: float) -> tuple[Floats, Floats]:
        return (1 + beta) * (1 - pull), beta * (1 - pull)

    def stable_pull(self, beta: float) -> float:
        return 2 * (1 + beta) / (1 + 2 * beta)

    def automatic_pull(self, beta: float) -> float:
        return 1.0

    def best_momentum(self, flattest_pull: float, steepest_pull: float) -> float:
        root = math.sqrt(min(1.0, flattest_pull))
        critical = (1 - root) / (1 + root)
        if steepest_pull <= 1:
            return critical
        unstable = (2 - steepest_pull) / (2 * steepest_pull - 2)
        return max(0.0, min(critical, unstable / 2))
