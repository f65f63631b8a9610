"""Lasso at every λ. Its optimum runs straight between knots, at which a θ leaves or reaches 0.

At an optimum, each column's pull xⱼᵀe is ±λ where θⱼ is not 0, and within ±λ where it is. With
the signs fixed those are linear equations, so the next knot is where one of them first fails.
"""

import math
import threading
from collections import Counter
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.linalg.compress import Compressed, length
from explorer.model.linalg.triangle import lapack
from explorer.model.penalties.path import Optima, Path
from explorer.progress import Progress, unwatched

_DEPENDENT = 1e-10  # of a column's length: with less of its own, it repeats the others
_ROUNDING = 1e-13  # of the target's length
_TIED = 1e-9
_MOST_TURNS = 4  # at one λ; a θ that goes in and out more often is moved by rounding alone
_DEPTH, _WIDE_DEPTH = 1e-5, 1e-3  # the smallest useful λ, as a share of the largest


class Homotopy(Path):
    """Lasso's path. It walks down from the largest λ only as far as it is asked."""

    def __init__(self, data: Compressed, scale: Floats) -> None:
        super().__init__(data, scale)
        self._walk = _Walk(self.X, self.y)
        self._lams, self._knots = [self._walk.lam], [np.zeros(len(scale))]
        self._lock = threading.Lock()

    def slopes(self, lams: Floats, progress: Progress = unwatched) -> Floats:
        lowest, terms = lams.min(), len(self.scale)
        while self._lams[-1] > lowest:
            progress(len(self._lams) / (len(self._lams) + terms))
            with self._lock:
                if self._lams[-1] > lowest:
                    self._knots.append(self._walk.next_knot())
                    self._lams.append(self._walk.lam)
        at = np.array(self._lams)
        below = np.searchsorted(-at, -lams)
        above = np.maximum(below - 1, 0)
        gap = at[above] - at[below]
        share = np.divide(lams - at[below], gap, np.zeros_like(gap), where=gap > 0)[:, None]
        low, high = (np.array([self._knots[k] for k in ends]) for ends in (below, above))
        slopes: Floats = low + share * (high - low)
        return slopes

    def span(self) -> tuple[float, float]:
        lengths = self._walk.lengths[self._walk.lengths > 0]
        depth = _DEPTH if self.data.count > 2 * len(self.scale) else _WIDE_DEPTH
        spread = float(lengths.min() / lengths.max()) if len(lengths) else 1.0
        return self._lams[0], self._lams[0] * depth * spread

    def optima(self, lam: float) -> Optima:
        slopes, lengths = self.slopes(np.array([lam]))[0], self._walk.lengths
        pull = (self.y - self.X @ slopes) @ self.X
        slack = _TIED * lam + 10 * self._walk.noise * lengths
        tied = (slopes != 0) | ((np.abs(pull) >= lam - slack) & (lengths > 0))
        if np.count_nonzero(tied) == np.count_nonzero(slopes):
            return Optima.single(slopes)
        mixes = _null_space(self.X[:, tied] / lengths[tied])
        moves = length(mixes.T) > 1e-7
        idle = np.zeros((len(slopes), mixes.shape[1]))
        idle[np.flatnonzero(tied)[moves]] = np.linalg.qr((mixes / lengths[tied, None])[moves])[0]
        return Optima(slopes, idle, np.sign(np.where(slopes != 0, slopes, pull)), tied)


def _null_space(columns: Floats) -> Floats:
    """The mixes of these columns, each of length 1, that come to nothing."""
    from scipy.linalg import qr, solve_triangular

    T, order = qr(columns, mode="r", pivoting=True)
    rank = int(np.count_nonzero(np.abs(T.diagonal()) > _DEPENDENT))
    shared = solve_triangular(T[:rank, :rank], T[:rank, rank:])
    mixes: Floats = np.vstack([-shared, np.eye(len(order) - rank)])[np.argsort(order)]
    return mixes


class _Event(NamedTuple):
    lam: float
    term: int
    sign: float  # 0 where it leaves


class _Walk:
    """The columns whose θ is not 0, kept as QT while they come and go."""

    def __init__(self, X: Floats, y: Floats) -> None:
        rows, terms = X.shape
        self.lengths = length(X)
        self.noise = _ROUNDING * float(length(y))
        self.lam = float(np.abs(y @ X).max())
        self._Xt, self._y = np.ascontiguousarray(X.T), y
        most = min(rows, terms)
        self._Qt, self._T = np.zeros((most, rows)), np.zeros((most, most), order="F")
        self._active: list[int] = []
        self._signs = np.zeros(terms)
        self._floor = self.noise * self.lengths  # the least pull that counts; infinite if barred
        self._turns: Counter[int] = Counter()

    def next_knot(self) -> Floats:
        """Moves `lam` on to it, and gives θ there."""
        active = np.array(self._active, dtype=np.int64)
        signs, (free, give), pulls = self._signs[active], *self._line(active)
        leaving = self._leaving(active, signs * free, signs * give)
        while (event := max(leaving, self._entering(*pulls))).sign and not self._add(event):
            self._floor[event.term] = math.inf
        knot = np.zeros(len(self._signs))
        knot[active] = signs * np.maximum(signs * (free - event.lam * give), 0.0)
        if event.lam and not event.sign:
            knot[event.term] = 0.0
            self._remove(event.term)
        if event.lam < self.lam * (1 - _TIED):
            self._turns.clear()
        self._turns[event.term] += 1
        self.lam = event.lam
        return knot

    def _line(self, active: Ints) -> tuple[Floats, Floats]:
        """Until the next knot, θ = free − λ·give, and each pull is at_zero + λ·rate."""
        count = len(active)
        Qt, T = self._Qt[:count], self._T[:, :count]
        both = np.empty((2, count))
        if count:
            both[0], both[1] = Qt.dot(self._y), lapack().dtrtrs(T, self._signs[active], 0, 1)[0]
        errors = both.dot(Qt)
        errors[0] = self._y - errors[0]
        return (lapack().dtrtrs(T, both.T)[0].T if count else both), errors.dot(self._Xt.T)

    def _entering(self, at_zero: Floats, rate: Floats) -> _Event:
        size, signs = np.abs(at_zero), np.sign(at_zero)
        lams = size / np.maximum(1 - signs * rate, _ROUNDING)
        lams[size <= self._floor] = 0.0
        term = int(lams.argmax())
        return _Event(min(self.lam, float(lams[term])), term, signs[term] if lams[term] else 0.0)

    def _leaving(self, active: Ints, free: Floats, give: Floats) -> _Event:
        """Both are given on the side of each θ's sign."""
        crossing = (free * self.lengths[active] < -self.noise).nonzero()[0]
        events = (
            _Event(min(self.lam, float(free[k] / give[k])) if give[k] < 0 else self.lam, term, 0.0)
            for k, term in zip(crossing.tolist(), active[crossing].tolist(), strict=True)
        )
        return max(events, default=_Event(0.0, -1, 0.0))

    def _add(self, event: _Event) -> bool:
        """False for a column that those before it already span."""
        count, term = len(self._active), event.term
        if count == len(self._Qt) or self._turns[term] >= _MOST_TURNS:
            return False
        Qt, column = self._Qt[:count], self._Xt[term] / self.lengths[term]
        shared = Qt.dot(column)
        own = column - shared.dot(Qt)
        again = Qt.dot(own)  # once is not enough, where little is left
        own -= again.dot(Qt)
        if (size := math.sqrt(own.dot(own))) < _DEPENDENT:
            return False
        self._Qt[count] = own / size
        self._T[:count, count] = (shared + again) * self.lengths[term]
        self._T[count, count] = size * self.lengths[term]
        self._active.append(term)
        self._signs[term], self._floor[term] = event.sign, math.inf
        return True

    def _remove(self, term: int) -> None:
        from scipy.linalg import qr_delete

        count, place = len(self._active), self._active.index(term)
        if place < count - 1:
            Q, T = self._Qt[:count].T, self._T[:count, :count]
            Q, T = qr_delete(Q, T, place, 1, "col", check_finite=False)
            self._Qt[: count - 1] = Q.T[: count - 1]
            self._T[: count - 1, : count - 1] = T[: count - 1]
        del self._active[place]
        self._signs[term] = 0.0
        self._floor = np.where(self._signs, math.inf, self.noise * self.lengths)
