"""Where full-gradient steps lead, in closed form. This serves advice: a run always iterates.

Along each eigenvector of XᵀX / m the error shrinks by 1 − αλ a step. With momentum it follows
the optimizer's recurrence, from a first step that leaves (trace − β) of it.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Floats
from explorer.model.bowl import Bowl
from explorer.model.theory.recurrence import Recurrence

HORIZON = 10**30
_CEILING = 1e40  # of growth: enough to show any divergence, and far from overflow
_NEARLY_CRITICAL = 1e-14
Setting = Any  # a float; or, for `bound` alone, a column of them


class Forecast:
    def __init__(
        self, theory: Recurrence, bowl: Bowl, start: Floats, alpha: Setting, momentum: Setting
    ) -> None:
        self._theory = theory
        self._bowl = bowl
        with np.errstate(over="ignore"):
            self._pull = np.minimum(alpha * bowl.curvature, _CEILING)
        self._momentum = momentum
        self._optimum = bowl.optimum.near(start)
        self._start_error = bowl.directions.T @ (start - self._optimum)

    def costs(self, steps: Floats) -> Floats:
        with np.errstate(over="ignore"):
            excess = (self._errors(steps) * np.sqrt(self._bowl.curvature / 2)) ** 2
            costs: Floats = np.minimum(self._bowl.lowest_cost + excess.sum(axis=1), 1e300)
        return costs

    def thetas(self, steps: Floats) -> Floats:
        return self._optimum + self._errors(steps) @ self._bowl.directions.T

    def distance(self, steps: float) -> float:
        """How far θ is from the optimum. Momentum swings through it, so that gives a bound."""
        bowl = self._bowl
        if not self._momentum:
            return bowl.size(
                self._errors(np.array([round(steps)], dtype=float)) @ bowl.directions.T
            )
        return float(self.bound(steps))

    def bound(self, steps: float | Floats) -> Floats:
        """On the distance, whatever the phase. α, β and the steps may be columns, of many cases."""
        return self._bowl.size_at_most(self._swing(steps) * np.abs(self._start_error))

    def steps_to_within(self, tolerance: float) -> int | None:
        return _first(lambda steps: self.distance(float(steps)) <= tolerance)

    def steps_to_exceed(self, cost: float) -> int | None:
        return _first(lambda steps: self.costs(np.array([float(steps)]))[0] >= cost)

    @cached_property
    def _roots(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Of the momentum recurrence, kept a little apart where they would meet."""
        trace, determinant = self._theory.trace_and_determinant(self._pull, self._momentum)
        square = trace**2 - 4 * determinant
        gap = np.sqrt(np.where(abs(square) < _NEARLY_CRITICAL, _NEARLY_CRITICAL, square) + 0j)
        return (trace + gap) / 2, (trace - gap) / 2

    def _swing(self, steps: float | Floats) -> Floats:
        """The most that is left of each direction's error, whatever its phase."""
        r, s = self._roots
        rate = np.maximum(abs(r), abs(s))
        with np.errstate(all="ignore"):
            echo = abs(s - self._momentum) * np.minimum(steps / rate, 2 / abs(r - s))
            swing: Floats = np.fmin(rate**steps * (1 + echo), _CEILING)
        return swing

    def _errors(self, steps: Floats) -> Floats:
        """A row for each step count, a column for each direction."""
        k, pull, beta = steps[:, None], self._pull, self._momentum
        with np.errstate(all="ignore"):
            if beta:
                r, s = self._roots
                factor = (((r - beta) * r**k - (s - beta) * s**k) / (r - s)).real
            else:
                # log1p keeps a pull of 1e-20, which 1 − pull would round away.
                factor = np.where(pull < 0.5, np.exp(k * np.log1p(-pull)), (1 - pull) ** k)
        factor = np.maximum(np.fmin(factor, _CEILING), -_CEILING)  # NaN goes to the ceiling
        errors: Floats = factor * self._start_error
        return errors


class Trajectory:
    """A forecast at every early epoch, and then at enough for a smooth curve on any axis."""

    def __init__(self, forecast: Forecast, last_epoch: int) -> None:
        self._forecast = forecast
        spread = [np.arange(min(last_epoch, 100)), np.geomspace(1, last_epoch, 150)]
        epochs = np.concatenate([*spread, np.linspace(0, last_epoch, 150)])
        self.epochs: Floats = np.unique(epochs.round()).astype(float)

    @cached_property
    def costs(self) -> Floats:
        return self._forecast.costs(self.epochs)

    @cached_property
    def thetas(self) -> Floats:
        return self._forecast.thetas(self.epochs)


def _first(holds: Callable[[int], bool]) -> int | None:
    """The first count at which `holds` turns true, by doubling and then halving."""
    if holds(0):
        return 0
    low, high = 0, 1
    while not holds(high):
        if high > HORIZON:
            return None
        low, high = high, high * 4
    while high - low > max(1, high // 10**7):
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


_MOST_DECADES = 14
_HALVINGS = 11  # to within 1 %


def steps_needed(
    theory: Recurrence, bowl: Bowl, start: Floats, alphas: Floats, betas: Floats, tolerance: float
) -> Floats:
    """As `Forecast.steps_to_within` has them under momentum. Infinite where there is no end."""
    forecast = Forecast(theory, bowl, start, alphas[:, None], betas[:, None])

    def within(decades: Floats) -> NDArray[np.bool_]:
        return forecast.bound(10 ** decades[:, None]) <= tolerance

    decades = np.full(len(alphas), _MOST_DECADES / 2)
    for halving in range(2, _HALVINGS + 1):
        decades += np.where(within(decades), -1, 1) * _MOST_DECADES / 2**halving
    return np.where(within(np.full(len(alphas), float(_MOST_DECADES))), 10**decades, np.inf)
