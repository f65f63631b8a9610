"""A quick least-squares fit that tells which changes of columns are worth a full validation."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.leverage import left_out_errors, leverage, stands_alone
from explorer.model.losses import Loss
from explorer.model.objective import working

_DEPENDENT = 1e-10  # of a squared length of 1: with less of its own, a column adds nothing
_EXACT = 1e-20  # of the target's squared length: smaller errors are rounding
_LEAST_FREEDOM = 4
_REWEIGHTINGS, _REACH = 5, 4.0  # z is held near its start, so that no sure miss decides alone


@dataclass(frozen=True)
class Gain:
    share: float = 0.0  # of the leave-one-out RMSE
    terms: int = 0  # how many more the model has


def basis(columns: Floats) -> Floats:
    """An orthonormal basis of the columns less their means."""
    columns = columns[:, np.ptp(columns, axis=0) > 0]
    columns = columns / np.abs(columns).max(axis=0)
    columns -= columns.mean(axis=0)
    return _orthonormal(columns / np.linalg.norm(columns, axis=0))


def _orthonormal(columns: Floats) -> Floats:
    squares, directions = np.linalg.eigh(columns.T @ columns)
    kept = squares > _DEPENDENT
    unit: Floats = np.dot(columns, directions[:, kept] / np.sqrt(squares[kept]))
    return unit


class Screen:
    """The fit of `y` to some blocks of columns. Each is centred, and each block orthonormal."""

    def __init__(self, blocks: Mapping[Hashable, Floats], y: Floats, w: Floats | None) -> None:
        self._shares = None if w is None else w / w.sum()
        X = self._weighed(np.column_stack([np.empty((len(y), 0)), *blocks.values()]))
        y = self._weighed(y[:, None])[:, 0]
        ends = accumulate(block.shape[1] for block in blocks.values())
        self._places = {
            key: range(end - block.shape[1], end)
            for (key, block), end in zip(blocks.items(), ends, strict=True)
        }
        squares, directions = np.linalg.eigh(X.T @ X)
        kept = squares > _DEPENDENT
        self._V, self._s = directions[:, kept], np.sqrt(squares[kept])
        self._Q = np.asfortranarray(X @ (self._V / self._s))
        self._y, self._h = y, leverage(self._Q) + (1 / len(y) if w is None else w / w.sum())
        self._errors = y - self._Q @ (y @ self._Q)
        self._worth = 1.0  # a share of these squared errors, as a share of the loss

    @staticmethod
    def reweighted(
        blocks: Mapping[Hashable, Floats], y: Floats, w: Floats | None, loss: Loss
    ) -> "Screen":
        """The fit to another loss's working rows, so that a gain is a score test."""
        z = loss.linked((y + y.mean()) / 2)
        low, high = z.min() - _REACH, z.max() + _REACH
        for _ in range(_REWEIGHTINGS):
            response, curvature = working(loss, y, z)
            weights = curvature if w is None else w * curvature
            screen = Screen(blocks, response, weights)
            z = np.clip(response - screen._errors / np.sqrt(weights / weights.mean()), low, high)
        # Pearson's χ² stays near the count of rows, however small a rare class makes the deviance.
        pearson = float(
            np.mean(screen._errors**2) * weights.mean() / (1 if w is None else w.mean())
        )
        screen._worth = pearson / (2 * float(np.average(loss.value(y, z), weights=w)) or 1.0)
        return screen

    def _weighed(self, columns: Floats) -> Floats:
        if (shares := self._shares) is None:
            return columns
        weighed: Floats = (columns - shares @ columns) * np.sqrt(shares * len(shares))[:, None]
        return weighed

    def strength(self, block: Hashable) -> float:
        """How much the squared errors would grow without this block."""
        return float(np.square(self._y @ self._lost([block])).sum())

    def gain(self, gone: Iterable[Hashable], new: Floats, most_chance: float) -> Gain:
        """The gain from `new` in place of the blocks that are `gone`; none if it may be chance."""
        new = self._weighed(new)
        rest = new - np.dot(self._Q, self._Q.T @ new)
        if not self._is_clear(_orthonormal(rest), most_chance):
            return Gain()
        lost = self._lost(gone)
        added = _orthonormal(rest + lost @ (lost.T @ new))
        errors = self._errors + lost @ (self._y @ lost) - added @ (self._y @ added)
        h = self._h - leverage(lost) + leverage(added)
        both = ~(stands_alone(h) | stands_alone(self._h))
        before, after = left_out_errors(self._errors, self._h) ** 2, left_out_errors(errors, h) ** 2
        both[np.where(both, before - after, 0.0).argmax()] = False  # one row alone proves nothing
        ratio = max(0.0, 1 - self._worth * (1 - after[both].sum() / before[both].sum()))
        return Gain(float(1 - np.sqrt(ratio)), added.shape[1] - lost.shape[1])

    def _is_clear(self, Q: Floats, most_chance: float) -> bool:
        """Whether two tests pass: unequal spread fools the F test, and rare categories HC3's."""
        from scipy.special import fdtrc

        added, freedom = Q.shape[1], len(Q) - 1 - self._Q.shape[1] - Q.shape[1]
        floor = _EXACT * (self._y @ self._y)
        if not added or freedom < _LEAST_FREEDOM or self._errors @ self._errors <= floor:
            return False
        slopes = self._errors @ Q
        errors = self._errors - np.dot(Q, slopes)
        ratio = slopes @ slopes / (errors @ errors + floor) * freedom
        if fdtrc(added, freedom, ratio / added) > most_chance:
            return False
        weighted = Q * left_out_errors(errors, self._h + leverage(Q))[:, None]
        wald = slopes @ np.linalg.solve(weighted.T @ weighted + floor * np.eye(added), slopes)
        return bool(fdtrc(added, freedom, wald / added) <= most_chance)

    def _lost(self, blocks: Iterable[Hashable]) -> Floats:
        """An orthonormal basis of what these hold and no other block does."""
        V = self._V[[place for key in blocks for place in self._places[key]]]
        shares, mixes = np.linalg.eigh(V @ V.T)
        own = mixes[:, shares > 1 - 1e-8].T @ V / self._s
        lost: Floats = np.dot(self._Q, np.linalg.qr(own.T)[0])
        return lost
