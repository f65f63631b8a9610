"""What is stored of a run: enough to show it at once, and to go on from its end exactly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Floats, Ints
from explorer.model.methods.base import Position
from explorer.model.settings import MAX_EPOCHS


class Outcome(StrEnum):
    """How a run ended. Records store each by its place, so a new one goes last."""

    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"
    STOPPED = "stopped"
    SEPARATED = "separated"  # J has no minimum to arrive at


class Checkpoints(NamedTuple):
    epochs: Ints
    rows: Floats  # one for each epoch: J, then the parts of the state in their order

    @staticmethod
    def of(epochs: Sequence[int], positions: Sequence[Position]) -> "Checkpoints":
        parts = zip(*((position.cost, *position.state) for position in positions), strict=True)
        return Checkpoints(np.array(epochs, np.int64), np.column_stack([*map(np.array, parts)]))

    def positions(self, like: Position) -> list[Position]:
        """In the shape of `like`, which is any position of the same plan."""
        if self.rows.shape[1] != row_width(like):
            raise ValueError("These checkpoints are of other terms or another optimizer")
        parts: list[Any] = []
        first = 1
        for part in like.state:
            block = self.rows[:, first : first + np.size(part)]
            parts.append(block if np.ndim(part) else block[:, 0].tolist())
            first += np.size(part)
        state_type: Any = type(like.state)
        return [*map(Position, map(state_type, *parts), self.rows[:, 0].tolist())]


def row_width(position: Position) -> int:
    return 1 + sum(np.size(part) for part in position.state)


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


_OUTCOMES = (None, *Outcome)
_INFINITE = np.finfo(np.float64).max  # stands for an overflow, as of a far held-out row's J
# Each array's type and number of dimensions. Study files store them under these names.
_ARRAYS = {
    "curve_epochs": (np.int64, 1),
    "curve_costs": (np.float64, 2),
    "checkpoint_epochs": (np.int64, 1),
    "checkpoints": (np.float64, 2),
    "ending": (np.int64, 1),  # the last epoch, the outcome, and whether it ends on arrival
}


@dataclass(frozen=True, eq=False)
class Record:
    curve: Curve
    checkpoints: Checkpoints  # from the start to the latest position
    last_epoch: int
    outcome: Outcome | None
    ends_on_arrival: bool

    @property
    def epoch(self) -> int:
        return int(self.checkpoints.epochs[-1])

    def arrays(self) -> dict[str, NDArray[Any]]:
        ending = self.last_epoch, _OUTCOMES.index(self.outcome), self.ends_on_arrival
        arrays = (
            self.curve.epochs,
            np.nan_to_num(self.curve.values, nan=_INFINITE),
            self.checkpoints.epochs,
            np.nan_to_num(self.checkpoints.rows, nan=_INFINITE),
            np.array(ending, np.int64),
        )
        return dict(zip(_ARRAYS, arrays, strict=True))

    @staticmethod
    def from_arrays(arrays: Mapping[str, NDArray[Any]]) -> "Record":
        """Raises ValueError for arrays that no run could have given."""
        _require(arrays.keys() == _ARRAYS.keys(), "other arrays than a record's")
        for name, (dtype, dimensions) in _ARRAYS.items():
            array = arrays[name]
            _require(array.dtype == dtype and array.ndim == dimensions, f"{name} of another type")
            _require(array.size > 0 and np.isfinite(array).all(), f"{name} empty or not finite")
        epochs, costs, kept, rows, ending = (arrays[name] for name in _ARRAYS)
        _require(costs.shape in ((1, len(epochs)), (2, len(epochs))), "a misshapen curve")
        _require(len(rows) == len(kept) and len(ending) == 3, "arrays of unequal lengths")
        last_epoch, outcome, ends_on_arrival = ending.tolist()
        for series in (epochs, kept):
            _require(series[0] == 0 and (series[1:] > series[:-1]).all(), "epochs out of order")
        _require(epochs[-1] == kept[-1] <= last_epoch <= MAX_EPOCHS, "two different ends")
        _require(costs[0, 0] == rows[0, 0] and costs[0, -1] == rows[-1, 0], "two different J")
        _require(min(costs.min(), rows[:, 0].min()) >= 0, "a J below 0")
        _require(0 <= outcome < len(_OUTCOMES) and ends_on_arrival in (0, 1), "an unknown ending")
        return Record(
            Curve(epochs.copy(), _overflowed(costs)),
            Checkpoints(kept.copy(), _overflowed(rows)),
            last_epoch,
            _OUTCOMES[outcome],
            bool(ends_on_arrival),
        )


def _overflowed(values: Floats) -> Floats:
    return np.where(values == _INFINITE, np.inf, values)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(f"The record of a run has {otherwise}")
