"""What a run remembers: its J, and checkpoints from which any epoch replays exactly."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import UserError, say
from explorer.model.methods.base import Position
from explorer.model.objective import Objective
from explorer.model.plan import Plan
from explorer.model.record import Checkpoints, Curve, Outline, row_width
from explorer.progress import Progress, unwatched

STRAYED = say(
    "This run does not replay here as it was saved, perhaps because another version of numpy "
    "shuffles its rows differently. Its saved results stand. Train it again to get every epoch."
)

_WIDEST_GAP = 1024  # epochs
_RECORD_VALUES = 230_000  # with the curve, under 2 MB
_RECORD_CHECKPOINTS = 2048  # more than a timeline has pixels
_ROUNDING = 1e-7  # how far another machine's sums may take a replay from a checkpoint
_QUICK_SECONDS = 0.012  # a replay that fits in a frame


class Segment(NamedTuple):
    """Some epochs of a run, in the form in which another history takes them over."""

    values: Floats  # as in a Curve, for each epoch up to the last checkpoint
    checkpoints: Checkpoints  # those to keep, then the latest position


class History:
    """A run's epochs so far. One thread appends while others read, and no epoch ever changes.

    A restored history has only an outline of J before the epoch `_first`, until it is replayed.
    """

    def __init__(self, plan: Plan, holdout: Objective | None) -> None:
        self._plan = plan
        self._holdout = holdout
        self._first = 0
        self._costs = np.empty((1 if holdout is None else 2, 1))  # from `_first` on
        self._replayed = self._costs[:, :0]  # before it
        self._outline = Outline(Curve(np.empty(0, np.int64), self._replayed), 0)
        # Checkpoints thin out as epochs double; more slowly where a replay must visit the rows.
        self._dense_bits = 10 if plan.rule.updates_per_epoch == 1 else 13
        self._next_kept = 0
        self._kept: list[Position] = []
        self._kept_epochs: list[int] = []
        self.strayed = False  # whether a replay has missed a restored checkpoint
        self.latest = (-1, plan.start)
        self.append(plan.start)

    @staticmethod
    def restored(
        plan: Plan, holdout: Objective | None, curve: Curve, checkpoints: Checkpoints
    ) -> "History":
        history = History(plan, holdout)
        if len(curve.values) != len(history._costs):
            raise ValueError("This curve is of a run with another hold-out")
        history._kept = checkpoints.positions(plan.start)
        history._kept_epochs = checkpoints.epochs.tolist()
        history._first = last = history._kept_epochs[-1]
        history._costs = curve.values[:, -1:].copy()
        history._outline = Outline(curve.before(last), last)
        history._next_kept = history._kept_after(last)
        history.latest = (last, history._kept[-1])
        return history

    def forked(self) -> "History":
        """A copy, which shares its J until it reserves room of its own."""
        fork = copy.copy(self)
        count = bisect_right(self._kept_epochs, fork.epoch)
        fork._kept, fork._kept_epochs = self._kept[:count], self._kept_epochs[:count]
        fork._next_kept = self._kept_after(fork.epoch)
        fork._costs = self._values(fork.epoch)
        return fork

    @property
    def epoch(self) -> int:
        return self.latest[0]

    # Writing

    def reserve(self, epochs: int) -> None:
        """Make room once. The system hands over memory only as it is written."""
        if epochs - self._first >= self._costs.shape[1]:
            values = self._values(self.epoch)
            costs = np.empty((len(values), epochs - self._first + 1))
            costs[:, : values.shape[1]] = values
            self._costs = costs

    def append(self, position: Position) -> None:
        epoch = self.latest[0] + 1
        self._costs[0, epoch - self._first] = position.cost
        if self._holdout is not None:
            self._costs[1, epoch - self._first] = self._holdout(position.theta)
        if epoch == self._next_kept:
            self._kept.append(position)
            self._kept_epochs.append(epoch)
            self._next_kept = self._kept_after(epoch)
        self.latest = (epoch, position)

    def take_over(self, segment: Segment) -> None:
        """Append the epochs that another history of this plan has gone through since `epoch`."""
        *kept, latest = segment.checkpoints.positions(self._plan.start)
        *kept_epochs, last = segment.checkpoints.epochs.tolist()
        self._costs[:, self.epoch + 1 - self._first : last + 1 - self._first] = segment.values
        self._kept += kept
        self._kept_epochs += kept_epochs
        self._next_kept = self._kept_after(last)
        self.latest = (last, latest)

    def _kept_after(self, epoch: int) -> int:
        gap = min(_WIDEST_GAP, 1 << max(0, epoch.bit_length() - self._dense_bits))
        return epoch - epoch % gap + gap

    # J

    def curve(self, until: int | None = None) -> Curve:
        """The epochs worth drawing, up to and with `until` or the latest."""
        last, first = self.epoch, self._first
        until = last if until is None else min(until, last)
        values = self._values(last)
        # Readers may overwrite each other's outline here. Each is right as far as it goes.
        self._outline = outline = self._outline.grown(values, first)
        tip = values[:, until - first] if until >= first else self._costs_at(self.at(until))
        drawn = outline.closed(values, first).before(until)
        return drawn.then(Curve(np.array([until]), np.array(tip)[:, None]))

    def every_cost(self, progress: Progress = unwatched) -> Curve:
        """J at the start and after each epoch. A restored run is replayed for it, once."""
        values = self._every_value(progress)
        return Curve(np.arange(values.shape[1]), values)

    @property
    def costs(self) -> Floats:
        costs: Floats = self._every_value(unwatched)[0]
        return costs

    @property
    def holdout_costs(self) -> Floats | None:
        return None if self._holdout is None else self._every_value(unwatched)[1]

    def _values(self, until: int) -> Floats:
        return self._costs[:, : until + 1 - self._first]

    def _costs_at(self, position: Position) -> list[float]:
        return [position.cost, *([self._holdout(position.theta)] if self._holdout else [])]

    def _every_value(self, progress: Progress) -> Floats:
        if not self._first:
            return self._values(self.epoch)
        if not self._replayed.size:
            values = np.empty((len(self._costs), self._first))
            for index in range(bisect_left(self._kept_epochs, self._first)):
                for epoch, position in self._gap(index, progress):
                    values[:, epoch] = self._costs_at(position)
                if self.strayed:
                    raise UserError(STRAYED)
            self._replayed = values
        return np.hstack([self._replayed, self._values(self.epoch)])

    # Positions

    def at(self, epoch: int) -> Position:
        """The exact position, however long it takes. A frame asks for a `nearest_quick`."""
        last, position = self.latest
        if epoch >= last:
            return position
        index = bisect_right(self._kept_epochs, epoch) - 1
        kept = self._kept_epochs[index]
        if kept == epoch:
            return self._kept[index]
        if self._may_stray(epoch):  # go on to the next checkpoint, to know
            return dict(self._gap(index, unwatched))[epoch]
        return next(islice(self._replay(index, unwatched), epoch - kept - 1, None))

    def nearest_quick(self, epoch: int) -> int:
        """`epoch` if it replays surely and within a frame, or else the nearest that is stored."""
        last = self.epoch
        epoch = max(0, min(epoch, last))
        index = bisect_right(self._kept_epochs, epoch)
        before, after = [*self._kept_epochs[index - 1 : index + 1], last][:2]
        if (epoch - before) * self._plan.rule.epoch_seconds < _QUICK_SECONDS:
            before = before if self._may_stray(epoch) else epoch
        return before if epoch - before <= after - epoch else min(after, last)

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

    def checkpoints(self) -> Checkpoints:
        """The checkpoints that fit a record: the first ones, a spread of the rest, the latest."""
        last, position = self.latest
        count = bisect_left(self._kept_epochs, last)
        room = min(_RECORD_CHECKPOINTS, _RECORD_VALUES // row_width(position))
        picks = [*range(count)]
        if count > room:
            early = room // 4
            picks[early:] = np.linspace(early, count - 1, room - early).astype(int).tolist()
        epochs, kept = [self._kept_epochs[i] for i in picks], [self._kept[i] for i in picks]
        return Checkpoints.of([*epochs, last], [*kept, position])

    def since(self, epoch: int) -> Segment:
        """The epochs after this one. Only the thread that appends may ask."""
        last, position = self.latest
        new = slice(bisect_right(self._kept_epochs, epoch), None)
        checkpoints = Checkpoints.of([*self._kept_epochs[new], last], [*self._kept[new], position])
        return Segment(self._values(last)[:, epoch + 1 - self._first :], checkpoints)

    def _may_stray(self, epoch: int) -> bool:
        """numpy does not promise to shuffle as it did when the run was recorded."""
        return epoch < self._first and self._plan.rule.shuffle and not self._replayed.size

    def _replay(self, index: int, progress: Progress) -> Iterator[Position]:
        """The position after each epoch that follows a checkpoint, without end."""
        epoch = self._kept_epochs[index]
        for item in self._plan.method.epochs(self._plan.rule, self._kept[index], epoch):
            progress(epoch / max(1, self._first))
            if isinstance(item, Position):
                epoch += 1
                yield item

    def _gap(self, index: int, progress: Progress) -> Iterator[tuple[int, Position]]:
        """Each epoch from a checkpoint to just before the next, which the replay must meet."""
        position, replay = self._kept[index], self._replay(index, progress)
        for epoch in range(*self._kept_epochs[index : index + 2]):
            yield epoch, position
            position = next(replay)
        bowl, stored = self._plan.bowl, self._kept[index + 1].theta
        if not bowl.size(position.theta - stored) <= _ROUNDING * max(1.0, bowl.size(stored)):
            self.strayed = True
