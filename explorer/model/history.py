"""What a run remembers: every J, and checkpoints from which any epoch replays exactly."""

from bisect import bisect_right
from itertools import islice

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.curve import Curve, Outline
from explorer.model.methods.base import Position
from explorer.model.objective import Objective
from explorer.model.plan import Plan

_WIDEST_GAP = 1024  # epochs; a replay this long still fits in one frame


class History:
    """One thread appends while others read: nothing below `epoch` ever changes."""

    def __init__(self, plan: Plan, holdout: Objective | None) -> None:
        self._plan = plan
        self._holdout = holdout
        self._costs = np.empty((1 if holdout is None else 2, 1))
        self._outline = Outline(Curve(np.empty(0, np.int64), self._costs[:, :0]), 0)
        # Checkpoints thin out as epochs double; more slowly where a replay must visit the rows.
        self._dense_bits = 10 if plan.rule.updates_per_epoch == 1 else 13
        self._next_kept = 0
        self._kept: list[Position] = []
        self._kept_epochs: list[int] = []
        self.latest = (-1, plan.start)
        self.append(plan.start)

    @property
    def epoch(self) -> int:
        return self.latest[0]

    @property
    def costs(self) -> Floats:
        """J at the start and after each epoch."""
        count = self.epoch + 1
        return self._costs[0, :count]

    @property
    def holdout_costs(self) -> Floats | None:
        count = self.epoch + 1
        return None if self._holdout is None else self._costs[1, :count]

    def curve(self, until: int | None = None) -> Curve:
        """The epochs worth drawing, up to and with `until` or the latest."""
        last = self.epoch
        until = last if until is None else min(until, last)
        values = self._costs[:, : last + 1]
        # Readers may overwrite each other's outline here. Each is right as far as it goes.
        self._outline = outline = self._outline.grown(values, 0)
        tip = Curve(np.array([until]), values[:, [until]])
        return outline.closed(values, 0).before(until).then(tip)

    def reserve(self, epochs: int) -> None:
        """Make room once. The system hands over memory only as it is written."""
        count = self.epoch + 1
        if epochs >= self._costs.shape[1]:
            costs = np.empty((len(self._costs), epochs + 1))
            costs[:, :count] = self._costs[:, :count]
            self._costs = costs

    def append(self, position: Position) -> None:
        epoch = self.latest[0] + 1
        self._costs[0, epoch] = position.cost
        if self._holdout is not None:
            self._costs[1, epoch] = self._holdout(position.theta)
        if epoch == self._next_kept:
            self._kept.append(position)
            self._kept_epochs.append(epoch)
            gap = 1 << max(0, epoch.bit_length() - self._dense_bits)
            self._next_kept += min(gap, _WIDEST_GAP)
        self.latest = (epoch, position)

    def at(self, epoch: int) -> Position:
        last, position = self.latest
        if epoch >= last:
            return position
        index = bisect_right(self._kept_epochs, epoch) - 1
        kept, position = self._kept_epochs[index], self._kept[index]
        if kept == epoch:
            return position
        replay = self._plan.method.epochs(self._plan.rule, position, kept)
        ends = (item for item in replay if isinstance(item, Position))
        return next(islice(ends, epoch - kept - 1, None))

    def trail(self, until: int, points: int) -> tuple[Ints, Floats]:
        """About `points` checkpoints before `until`: their epochs, and θ a row each.

        Half go to the first epochs, one by one, where a path turns most.
        """
        count = bisect_right(self._kept_epochs, until - 1)
        picks = np.arange(min(count, points))
        if count > points:
            later = np.geomspace(points // 2, count - 1, points // 2).round().astype(int)
            picks = np.append(picks[: points // 2], later[np.diff(later, prepend=-1) > 0])
        epochs = np.array([self._kept_epochs[index] for index in picks], dtype=np.int64)
        thetas = np.array([self._kept[index].theta for index in picks])
        return epochs, thetas.reshape(len(picks), len(self._plan.start.theta))
