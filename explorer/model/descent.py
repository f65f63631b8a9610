"""Carries out a plan, a little at a time, and says how it ended."""

import math
import time
from enum import StrEnum

import numpy as np

from explorer.model.history import History
from explorer.model.methods.base import Position
from explorer.model.objective import Objective
from explorer.model.plan import CONVERGED, Plan
from explorer.model.settings import AUTO
from explorer.progress import Progress, unwatched

_OVERFLOW = 1e290
_RUNAWAY = 1e12  # times the start's J: a few epochs of that are enough to see
_NOISY_RUNAWAY = 1e4


class Outcome(StrEnum):
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"
    STOPPED = "stopped"


class Descent:
    """However its calls to `advance` are cut up, a plan gives the same numbers."""

    def __init__(self, plan: Plan, holdout: Objective | None = None) -> None:
        self.plan = plan
        self.history = History(plan, holdout)
        self.share_of_epoch = 0.0
        self.outcome: Outcome | None = None
        self.last_epoch = 0
        rule = plan.rule
        # A start near the optimum must not make ordinary noise look like a blow-up.
        self._usual_cost = max(plan.start.cost, float(plan.bowl.data.magnitude[-1]) ** 2)
        runaway = _RUNAWAY if rule.predictable else _NOISY_RUNAWAY
        self._ceiling = min(_OVERFLOW, self._usual_cost * runaway) if plan.past_limit else _OVERFLOW
        self.extend(plan.epochs)
        self._ends_on_arrival = plan.settings.epochs == AUTO and not rule.predictable

    def extend(self, last_epoch: int) -> None:
        """Go on to a later epoch, exactly as if that had been the plan."""
        epoch, position = self.history.latest
        self.history.reserve(last_epoch)
        self._epochs = self.plan.method.epochs(self.plan.rule, position, epoch)
        self._ends_on_arrival = False
        self.last_epoch = last_epoch
        self.outcome = None

    def advance(self, until: int, seconds: float = math.inf) -> None:
        """Iterate up to the epoch `until`, or for about that many seconds."""
        history, deadline = self.history, time.perf_counter() + seconds
        remaining = min(until, self.last_epoch) - history.epoch
        if self.outcome is not None:
            return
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

    def _end(self, outcome: Outcome) -> None:
        self._epochs = iter(())  # a method may hold a copy of the rows, or their order
        self.outcome = outcome

    def _judge(self) -> Outcome:
        plan, (_, position) = self.plan, self.history.latest
        if plan.must_diverge or (plan.past_limit and position.cost > self._usual_cost):
            return Outcome.DIVERGED
        if plan.bowl.distance(position.theta) <= CONVERGED:
            return Outcome.CONVERGED
        return Outcome.UNFINISHED
