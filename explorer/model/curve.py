"""Thins a long curve of J to the epochs worth drawing, keeping its peaks."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Ints

_DETAIL_BITS = 7  # 64 stretches each time the epochs double


class Curve(NamedTuple):
    epochs: Ints
    values: Floats  # a row of J, then one of the held-out rows' J if there are any

    @property
    def costs(self) -> Floats:
        costs: Floats = self.values[0]
        return costs

    @property
    def holdout_costs(self) -> Floats | None:
        return self.values[1] if len(self.values) > 1 else None

    def before(self, epoch: int) -> "Curve":
        count = int(self.epochs.searchsorted(epoch))
        return Curve(self.epochs[:count], self.values[:, :count])

    def then(self, later: "Curve") -> "Curve":
        return Curve(np.append(self.epochs, later.epochs), np.hstack([self.values, later.values]))


class Outline(NamedTuple):
    """The lowest and the highest J of each stretch of epochs before `end`.

    It never changes, so threads can share one, and a frame need look only at new epochs.
    """

    curve: Curve
    end: int

    def grown(self, values: Floats, first: int) -> "Outline":
        """With each further stretch that `values`, which start at the epoch `first`, complete."""
        picks: list[int] = []
        start = self.end
        while (end := start + _stretch(start)) <= first + values.shape[1]:
            picks += _extremes(values[0], start - first, end - first)
            start = end
        return Outline(self._with(picks, values, first), start) if picks else self

    def closed(self, values: Floats, first: int) -> Curve:
        """The curve on through the stretch that is not yet complete."""
        start, count = self.end - first, values.shape[1]
        if start >= count:
            return self.curve
        return self._with(_extremes(values[0], start, count), values, first)

    def _with(self, picks: list[int], values: Floats, first: int) -> Curve:
        return self.curve.then(Curve(np.array(picks) + first, values[:, picks]))


def _stretch(epoch: int) -> int:
    return 1 << max(0, epoch.bit_length() - _DETAIL_BITS)


def _extremes(costs: Floats, first: int, end: int) -> list[int]:
    stretch = costs[first:end]
    return sorted({first + int(stretch.argmin()), first + int(stretch.argmax())})
