"""A model's error on each training row, from a fit that has not seen it, in the target's units."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.model.settings import Settings
from explorer.progress import Progress, stage
from explorer.study.data.dataset import Dataset

LEAST_GAIN = 0.01  # of the RMSE
# m·log of the ratio of two squared errors: twice the log of how much likelier the rows become.
_LEAST_EVIDENCE = 10
_STANDARD_ERRORS = 2


@dataclass(frozen=True, eq=False)
class Errors:
    sizes: Floats  # forward in time, the first rows have none

    @staticmethod
    def of(dataset: Dataset, settings: Settings, progress: Progress) -> "Errors":
        problem, own = dataset.problem, dataset.design.to_own_units
        lam = problem.lam(settings, stage(progress, 0, 0.3))
        validation = problem.validation(settings, stage(progress, 0.3, 0.6))
        sizes, count = np.empty(dataset.train.count), 0
        for block in validation.predictions(lam, stage(progress, 0.6, 1)):
            sizes[block.rows] = np.abs(own(block.y) - own(block.h))
            count += len(block.y)
        return Errors(sizes[-count:])

    @staticmethod
    def of_the_mean(dataset: Dataset, settings: Settings) -> "Errors":
        """Forward in time, each fold has only the mean of the rows before it."""
        rows = dataset.train.rows.in_table(np.arange(dataset.train.count))
        y = dataset.table.column(dataset.selection.target).values[rows]
        scheme = dataset.problem.scheme(settings)
        if not scheme.forward:
            return Errors(np.abs(y - y.mean()))
        size = len(y) // scheme.parts
        firsts = range(len(y) - scheme.folds * size, len(y), size)
        return Errors(np.abs(np.concatenate([y[k : k + size] - y[:k].mean() for k in firsts])))

    @cached_property
    def rmse(self) -> float:
        largest = float(self.sizes.max())
        if not 0 < largest < math.inf:
            return 0.0 if largest == 0 else math.inf
        return largest * math.sqrt(np.square(self.sizes / largest).mean())

    def beat(self, other: "Errors") -> bool:
        """By enough to matter, by more than luck would give, and not on a few rows alone."""
        count = len(self.sizes)
        if self.rmse >= other.rmse * min(1 - LEAST_GAIN, math.exp(-_LEAST_EVIDENCE / count / 2)):
            return False
        if other.rmse == math.inf:
            return True
        gains = (other.sizes - self.sizes) / other.rmse
        # A rival's one wild error must not hide that it is worse on most rows too.
        gains = np.minimum(gains, np.partition(gains, -2)[-2])
        return bool(gains.mean() * math.sqrt(count) > _STANDARD_ERRORS * gains.std(ddof=1))
