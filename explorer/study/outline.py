"""Thins a long curve to the epochs worth drawing, keeping its peaks."""

import numpy as np

from explorer.arrays import Floats, Ints

_DETAIL_BITS = 7  # 64 stretches each time the epochs double


class Outline:
    """Remembers the stretches that are complete, so a frame looks only at new epochs."""

    def __init__(self) -> None:
        self._epochs: list[int] = []
        self._next = 0

    def epochs(self, costs: Floats) -> Ints:
        while (end := self._next + _stretch(self._next)) <= len(costs):
            self._epochs += _extremes(costs, self._next, end)
            self._next = end
        rest = _extremes(costs, self._next, len(costs)) if self._next < len(costs) else []
        return np.array([*self._epochs, *rest, len(costs) - 1])


def _stretch(epoch: int) -> int:
    return 1 << max(0, epoch.bit_length() - _DETAIL_BITS)


def _extremes(costs: Floats, first: int, end: int) -> list[int]:
    stretch = costs[first:end]
    return sorted({first + int(stretch.argmin()), first + int(stretch.argmax())})
