"""What is stored of a run: enough to show it at once, and to go on from its end exactly."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Floats
from explorer.model.checkpoints import Checkpoints
from explorer.model.curve import Curve
from explorer.model.outcome import Outcome
from explorer.model.settings import MAX_EPOCHS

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
