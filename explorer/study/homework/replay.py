"""Plays a loop, right or wrong, and says how far the printed numbers agree with it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.methods import METHODS
from explorer.model.methods.base import Position, Rule
from explorer.model.objective import Objective
from explorer.progress import Progress
from explorer.study.homework.slips import Cost, Gradient
from explorer.study.homework.trace import Printed, Trace

LAGS = 0, 1, -1  # a line may be printed after its update, or be counted from 1
_ROUNDING, _SINGLE_ROUNDING = 1e-9, 1e-5  # of a long loop, in 64 bits and in 32
_DUST = 1e-13  # of the largest number about
_GUARD = 1e-7  # the largest ε that programs put in log(h + ε)
_OVERFLOW = 1e30  # near that of 32 bits; its fifth power is near that of a square in 64
_MOST_AT_ONCE = 256
_MOST_EXCUSES = 6  # after so many, the rest of the numbers cannot be judged either


class Agreement(NamedTuple):
    """How well a loop gives the printed numbers. Of two, the greater is the closer."""

    until: float  # the first epoch that departs, or infinity
    agreed: int  # how many numbers agree to their digits. Rounding may excuse others


@dataclass(frozen=True, eq=False)
class Replay:
    """One loop, played only as far as its comparison with the trace needs."""

    trace: Trace
    rule: Rule
    method: str
    start: Floats
    progress: Progress
    gradient: Gradient | None = None  # in place of the right one
    strict: bool = False  # whether to excuse no number
    _kept: dict[int, Floats] = field(default_factory=dict, init=False)

    def agreement(self, cost: Cost = Objective.many, leeway: float = 1.0) -> Agreement:
        parts = zip(self.trace.parts, (cost, None), strict=True)
        found = [self.closest(part, of, leeway)[0] for part, of in parts if part]
        return Agreement(min(each.until for each in found), sum(each.agreed for each in found))

    def closest(
        self, printed: Printed, cost: Cost | None, leeway: float = 1.0
    ) -> tuple[Agreement, Printed, int]:
        """The best agreement, with the reading of the printed θ and the lag that give it."""
        ways = product([printed] if cost else self.readings(printed), LAGS)
        return max(((self._follow(*way, cost, leeway), *way) for way in ways), key=itemgetter(0))

    def departure(self) -> int | None:
        return None if (until := self.agreement().until) == math.inf else int(until)

    def readings(self, thetas: Printed) -> list[Printed]:
        """The ways to number the printed θ."""
        # Octave counts θ from 1, and a program with no intercept counts its slopes from 0.
        moved = (replace(thetas, places=thetas.places + shift) for shift in (0, 1, -1))
        return [p for p in moved if p.places.min() >= 0 and p.places.max() < len(self.start)]

    def values(self, printed: Printed, lag: int, cost: Cost | None) -> Floats:
        """What this loop would print in their place: J by `cost`, or else θ."""
        thetas = self._at(printed.epochs + lag)
        if cost:
            return cost(self.rule.objective, thetas)
        values: Floats = thetas[np.arange(len(printed)), printed.places]
        return values

    def _follow(self, printed: Printed, lag: int, cost: Cost | None, leeway: float) -> Agreement:
        done = agreed = excused = 0
        dust = _DUST * float(np.nan_to_num(np.abs(printed.values[:3]), posinf=0).max())
        while part := printed[done : done + min(done + 1, _MOST_AT_ONCE)]:
            ours, theirs = self.values(part, lag, cost), part.values
            miss, size = np.abs(ours - theirs), np.nan_to_num(np.abs(theirs), posinf=0)
            close = miss <= leeway * part.slack + _ROUNDING * size + dust
            if self.strict and not close.all():
                return Agreement(int(part.epochs[close.argmin()]), agreed)
            single = np.abs(theirs.astype(np.float32) - theirs) <= part.slack
            rounded = miss <= size * np.where(single, _SINGLE_ROUNDING, _GUARD)
            overflowed = ~((np.abs(ours) < _OVERFLOW) | (np.abs(theirs) < _OVERFLOW**5))
            for at in np.flatnonzero(~(close | rounded | overflowed)):
                fine, excused = self._excuses(part[at : at + 1], lag, cost), excused + 1
                if not fine or excused > _MOST_EXCUSES:
                    until = math.inf if fine else int(part.epochs[at])
                    return Agreement(until, agreed + int(close[:at].sum()))
            done, agreed = done + len(part), agreed + int(close.sum())
        return Agreement(math.inf, agreed)

    def _excuses(self, one: Printed, lag: int, cost: Cost | None) -> bool:
        """Whether a right program's arithmetic is too unsteady here for the number to be judged."""
        ours, theirs = self.values(one, lag, cost).item(), one.values.item()
        objective, theta = self.rule.objective, self._at(one.epochs + lag)[0]
        # A small θ has the rounding of the largest.
        below = above = one.slack.item() + (0 if cost else _DUST * np.abs(theta).max())
        longest = self.rule.alpha * (objective.m if self.gradient else 1)
        if longest * self.rule.bowl.steepest > 2 and not objective.loss.quadratic:
            # Steps that are too long make it chaotic: a change in α's 13th digit soon shows.
            if not np.allclose(self._twin._at(one.epochs + lag)[0], theta, rtol=1e-6):
                return True
            below = above = above + 1e3 * abs(self._twin.values(one, lag, cost).item() - ours)
        if cost and not objective.loss.quadratic:
            # Where h is all but 0 or 1, log(1 − h) loses its digits, is clipped, or is infinite.
            X, y, _w = objective.scaled_rows(slice(len(objective.rows)))
            z, loss = X @ theta, objective.loss
            if not math.isfinite(theirs):
                return not loss.curvature(z).min() > 1e-15
            lost = np.fmin(1e-15 * np.abs(loss.slope(y, z)) / loss.curvature(z), 1).mean()
            clipped = np.maximum(loss.value(y, z) + math.log(_GUARD), 0).mean()
            below, above = below + lost + clipped, above + lost
        return math.isfinite(theirs) and bool(-below <= theirs - ours <= above)

    @cached_property
    def _twin(self) -> "Replay":
        return replace(self, rule=replace(self.rule, alpha=self.rule.alpha * (1 + 1e-13)))

    def _at(self, epochs: Ints) -> Floats:
        epochs = np.maximum(epochs, 0)
        while epochs[-1] not in self._kept:
            epoch, theta = next(self._steps)
            if epoch in self._wanted:
                self._kept[epoch] = theta
            self.progress(epoch / (self._last + 1))
        return np.array([self._kept[epoch] for epoch in epochs.tolist()])

    @cached_property
    def _wanted(self) -> set[int]:
        return {*np.add.outer(self.trace.epochs, LAGS).ravel().tolist()}

    @cached_property
    def _last(self) -> int:
        return max(self._wanted)

    @cached_property
    def _steps(self) -> Iterator[tuple[int, Floats]]:
        return enumerate(self._thetas())

    def _thetas(self) -> Iterator[Floats]:
        rule, optimizer = self.rule, self.rule.optimizer_after(0)
        yield (state := optimizer.start(self.start)).theta
        while self.gradient:
            state = optimizer.update(state, self.gradient(rule, state.theta, self.start))
            yield state.theta
        epochs = METHODS[self.method].epochs(rule, Position(state, math.nan), 0)
        yield from (each.theta for each in epochs if isinstance(each, Position))
