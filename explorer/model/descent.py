"""Carries out a plan, a little at a time, and says how it ended."""

import copy
import math
import time
from functools import cached_property

import numpy as np

from explorer.messages import say
from explorer.model.history import History, Segment
from explorer.model.methods.base import Position
from explorer.model.objective import Objective
from explorer.model.plan import CONVERGED, MAX_AUTO_EPOCHS, Plan
from explorer.model.record import Outcome, Record
from explorer.model.settings import AUTO
from explorer.progress import Progress, unwatched

_OVERFLOW = 1e290
_RUNAWAY = 1e12  # times the start's J: a few epochs of that are enough to see
_NOISY_RUNAWAY = 1e4


class Descent:
    """A plan being carried out. The numbers are the same however `advance` is cut up."""

    def __init__(self, plan: Plan, holdout: Objective | None = None) -> None:
        self.plan = plan
        self.holdout = holdout
        self.history = History(plan, holdout)
        self.share_of_epoch = 0.0
        self.outcome: Outcome | None = None
        rule = plan.rule
        # A start near the optimum must not make ordinary noise look like a blow-up.
        self._usual_cost = max(plan.start.cost, 2 * plan.bowl.cost.misfit(0 * plan.start.theta))
        runaway = _RUNAWAY if rule.predictable else _NOISY_RUNAWAY
        self._ceiling = min(_OVERFLOW, self._usual_cost * runaway) if plan.past_limit else _OVERFLOW
        self._resume()
        self._ends_on_arrival = plan.settings.epochs == AUTO and not rule.predictable

    @cached_property
    def last_epoch(self) -> int:
        """The planned end, until it is extended. Found late: a drag plans a run in every frame."""
        return self.plan.epochs

    @staticmethod
    def restored(plan: Plan, holdout: Objective | None, record: Record) -> "Descent":
        """The recorded descent, with no iterating. ValueError if the plan has another shape."""
        descent = Descent(plan, holdout)
        descent.history = History.restored(plan, holdout, record.curve, record.checkpoints)
        descent.last_epoch, descent._ends_on_arrival = record.last_epoch, record.ends_on_arrival
        descent._go_on(record.outcome)
        return descent

    def record(self) -> Record:
        """The run so far, to be stored. It is safe to take while another thread advances."""
        outcome = self.outcome  # first, so that an ending is never paired with an earlier epoch
        checkpoints = self.history.checkpoints()
        curve = self.history.curve(int(checkpoints.epochs[-1]))
        return Record(curve, checkpoints, self.last_epoch, outcome, self._ends_on_arrival)

    def forked(self) -> "Descent":
        """A copy that can be extended while this one stays as it is."""
        fork = copy.copy(self)
        fork.history = self.history.forked()
        fork._go_on(fork.outcome)
        return fork

    def extend(self, last_epoch: int) -> None:
        """Go on to a later epoch, exactly as if that had been the plan."""
        self._ends_on_arrival = False
        self.last_epoch = last_epoch
        self._go_on(None)

    def take_over(self, segment: Segment, last_epoch: int, outcome: Outcome | None) -> None:
        """Go on from where a restored copy of this descent has got to."""
        self.history.reserve(last_epoch)
        self.history.take_over(segment)
        self.last_epoch = last_epoch
        if outcome:
            self._end(outcome)
        else:
            self._resume()

    def advance(self, until: int, seconds: float = math.inf) -> None:
        """Iterate up to the epoch `until`, or for about that many seconds."""
        history, deadline = self.history, time.perf_counter() + seconds
        remaining = min(until, self.last_epoch) - history.epoch
        if self.outcome is not None:
            return
        history.reserve(self.last_epoch)
        with np.errstate(over="ignore", invalid="ignore"):
            while remaining > 0:
                item = next(self._epochs)
                if isinstance(item, Position):
                    remaining -= 1
                    self.share_of_epoch = 0.0
                    if item.cost < _OVERFLOW:
                        history.append(item)
                    if not item.cost < self._ceiling:
                        self._end(Outcome.DIVERGED)
                        return
                    if self._ends_on_arrival and self.plan.arrived(history.epoch, item):
                        self.last_epoch = history.epoch
                        break
                    if history.epoch == self.last_epoch and self._allow_more():
                        remaining = min(until, self.last_epoch) - history.epoch
                else:
                    self.share_of_epoch = item
                if time.perf_counter() > deadline:
                    break
        if history.epoch >= self.last_epoch:
            self._end(self._judge())

    def finish(self, progress: Progress = unwatched) -> Outcome:
        while self.outcome is None:
            progress((self.history.epoch + self.share_of_epoch) / max(1, self.last_epoch))
            self.advance(self.last_epoch, seconds=0.005)
        return self.outcome

    def stop(self) -> None:
        self._end(self.outcome or Outcome.STOPPED)

    def _allow_more(self) -> bool:
        if not (self._ends_on_arrival and self.plan.open_ended) or self.plan.past_limit:
            return False
        self.last_epoch = min(MAX_AUTO_EPOCHS, 2 * self.last_epoch)
        self.history.reserve(self.last_epoch)
        return True

    def _go_on(self, outcome: Outcome | None) -> None:
        self.share_of_epoch = 0.0
        if outcome:
            self._end(outcome)
        else:
            self._resume()
            self.outcome = None

    def _resume(self) -> None:
        epoch, position = self.history.latest
        self._epochs = self.plan.method.epochs(self.plan.rule, position, epoch)

    def _end(self, outcome: Outcome) -> None:
        self._epochs = iter(())  # a method may hold a copy of the rows, or their order
        self.outcome = outcome

    def _judge(self) -> Outcome:
        plan, (_, position) = self.plan, self.history.latest
        if plan.must_diverge or (plan.past_limit and position.cost > self._usual_cost):
            return Outcome.DIVERGED
        if not plan.bowl.optimum.exists:
            return Outcome.SEPARATED
        # Where terms are so alike that rounding moves θ* itself, Newton's method goes by J.
        floor = plan.bowl.cost.rounded_up(plan.bowl.lowest_cost, position.theta)
        at_floor = plan.rule.optimizer.second_order and position.cost <= floor
        arrived = at_floor or plan.bowl.distance(position.theta) <= CONVERGED
        return Outcome.CONVERGED if arrived else Outcome.UNFINISHED


class DivergenceError(ValueError):
    """α was past the stable limit, which `alpha_limit` holds.

    An adaptive optimizer has no limit (None), and diverges only where its steps make J overflow.
    """

    def __init__(self, alpha: float, alpha_limit: float | None) -> None:
        super().__init__(alpha, alpha_limit)
        self.alpha = alpha
        self.alpha_limit = alpha_limit

    def __str__(self) -> str:
        if self.alpha_limit is None:
            return str(
                say(
                    "The descent diverged: steps of α = {alpha} made J too large to compute. "
                    "Use a smaller α, or “auto”.",
                    alpha=self.alpha,
                )
            )
        return str(
            say(
                "The descent diverged: α = {alpha} is past the stable limit of {limit}. "
                "Use a smaller α, or “auto”.",
                alpha=self.alpha,
                limit=self.alpha_limit,
            )
        )
