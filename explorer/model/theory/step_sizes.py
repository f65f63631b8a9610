"""Sizes to choose α and epochs by, for an optimizer that has no theory.

An adaptive optimizer divides the gradient by its own size, so its α is a length in θ's units,
and the curvature says little about it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.model.bowl import Bowl
from explorer.model.theory import tuning
from explorer.model.theory.recurrence import HeavyBall

_LAST_DECAY = 100  # α ends this many times smaller
_FEWEST_STRIDES = 30
_SPARE_UPDATES = 3_000
_SPARE_NOISY_UPDATES = 10_000


@dataclass(frozen=True, eq=False)
class StepSizes:
    """The lengths of step that matter between one start and the optimum."""

    bowl: Bowl
    start: Floats
    batch_size: int
    decays: bool
    most_epochs: int  # those asked for, or the most that automatic epochs allow
    tolerance: float

    @cached_property
    def length(self) -> float:
        """How far the θ with the furthest to go must move."""
        way = float(np.abs(self.bowl.optimum.near(self.start) - self.start).max())
        return max(way, self.finest_stride)

    @cached_property
    def finest_stride(self) -> float:
        """Every θ may be off by this much at once, and still count as converged."""
        bowl = self.bowl
        effect = max(np.abs(bowl.means).sum(), bowl.deviations.max())
        return float(self.tolerance * bowl.yardstick / effect)

    @property
    def noisy(self) -> bool:
        return self.batch_size < self.bowl.data.count

    @cached_property
    def quiet_stride(self) -> float:
        """The typical step of plain descent at a good α, once only noise moves it."""
        bowl, size = self.bowl, self.batch_size
        quiet = tuning.automatic_alpha(HeavyBall(), bowl, size, 0.0, self.decays)
        safe = tuning.alpha_limit(HeavyBall(), bowl, size, 0.0) / 2
        in_time = 3 / (self.most_updates * bowl.flattest)
        alpha = max(quiet, min(safe, in_time))
        column = np.sqrt(bowl.curvature.mean())
        return float(
            alpha * bowl.optimum.fit.rmse * column * np.sqrt(tuning.sampling_noise(bowl, size))
        )

    @property
    def updates_per_epoch(self) -> int:
        return -(-self.bowl.data.count // self.batch_size)

    @property
    def most_updates(self) -> int:
        return self.most_epochs * self.updates_per_epoch

    @property
    def decay(self) -> float:
        return _LAST_DECAY / self.most_epochs

    @property
    def slowest_stride(self) -> float:
        """The step that covers the way in a third of the updates, or in a few dozen.

        Noise swells the gradient's size, and leaves about a quarter of each step pointing ahead.
        """
        strides = self.most_updates / (12 if self.noisy else 3)
        return self.length / max(_FEWEST_STRIDES, strides)

    def ample_epochs(self, alpha: float) -> float:
        """To cover the way in steps of α, and then to cross the valley as plain descent would."""
        spare = _SPARE_NOISY_UPDATES if self.noisy else _SPARE_UPDATES
        updates = 3 * self.length / alpha + 25 * self.bowl.condition + spare
        return updates / self.updates_per_epoch
