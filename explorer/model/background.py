"""Finishes a descent as fast as it can be done beside a window that must keep its frames.

A tight numpy loop holds the interpreter's lock, so on a thread it must rest half the time. A long
run therefore moves to a child process, which sends back its epochs as it goes.
"""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from typing import Any

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.child import Child, Gone, Link
from explorer.model.descent import Descent
from explorer.model.history import Leg
from explorer.model.linalg.compress import Compressed
from explorer.model.linalg.least_squares import LeastSquares
from explorer.model.objective import Objective
from explorer.model.plan import Plan
from explorer.model.problem import Problem
from explorer.model.record import Checkpoints, Outcome, Record
from explorer.model.rows import ArrayRows, Rows
from explorer.model.settings import Settings

_BURST_SECONDS = 0.001
_LEG_SECONDS = 0.012
_TRIAL_SECONDS = 0.03  # on the thread, to learn the pace
_WORTH_A_CHILD_SECONDS = 0.5  # about twice its start-up
_MOST_CELLS = 16_000_000  # a child holds a copy of the rows, if it visits them
_BLOCK_CELLS = 100_000


def hurry(descent: Descent, keep_going: Callable[[], bool]) -> None:
    """On a worker thread, until the descent ends or is told to wait. Gives `finish`'s numbers."""
    with closing(_moments(descent)) as moments:
        while descent.outcome is None and keep_going():
            next(moments)


def _moments(descent: Descent) -> Generator[None, None, None]:
    """Does the work, and yields every few milliseconds."""
    began, before = time.monotonic(), _done(descent)
    while True:
        _burst(descent)
        yield
        spent, left = time.monotonic() - began, descent.last_epoch - _done(descent)
        gained = _done(descent) - before
        if spent > _TRIAL_SECONDS and left * spent > gained * _WORTH_A_CHILD_SECONDS:
            break
    if _cells_to_send(descent.plan) <= _MOST_CELLS:
        with suppress(Gone), Child(__name__) as child:
            yield from _in_child(descent, child)
    while True:
        _burst(descent)
        yield


def _burst(descent: Descent) -> None:
    descent.advance(descent.last_epoch, _BURST_SECONDS)
    time.sleep(_BURST_SECONDS)


def _done(descent: Descent) -> float:
    return descent.history.epoch + descent.share_of_epoch


def _cells_to_send(plan: Plan) -> int:
    return len(plan.rule.rows) * len(plan.start.theta) if plan.method.visits_rows else 0


def _in_child(descent: Descent, child: Child) -> Iterator[None]:
    plan, holdout = descent.plan, descent.holdout
    held = holdout and (holdout.X, holdout.y, holdout.m)
    for part in (plan.resolved(), plan.bowl.data, plan.bowl.exact, held):
        child.send([part])  # one at a time, as packing a wide one takes a while
        _burst(descent)
        yield
    if plan.method.visits_rows:
        size = max(1, _BLOCK_CELLS // len(plan.start.theta))
        for first in range(0, len(plan.rule.rows), size):
            child.send(plan.rule.rows.take(slice(first, first + size)))
            _burst(descent)
            yield
    while not child.receive(timeout=0):  # work on until it is ready
        _burst(descent)
        yield
    child.send(descent.record().arrays())
    while True:
        if report := child.receive(timeout=_LEG_SECONDS):
            (values, checkpoints), descent.share_of_epoch, last_epoch, outcome = report
            leg = Leg(values, Checkpoints(*checkpoints))
            descent.take_over(leg, last_epoch, outcome and Outcome(outcome))
        yield


def serve(link: Link) -> None:
    """The child's side of `_in_child`."""
    plan, holdout = _received_plan(link)
    Descent(plan, holdout).advance(1, seconds=0)  # imports what the method needs
    link.send("ready")
    descent = Descent.restored(plan, holdout, Record.from_arrays(link.receive()))
    while descent.outcome is None:
        epoch = descent.history.epoch
        descent.advance(descent.last_epoch, _LEG_SECONDS)
        leg = descent.history.since(epoch)
        link.send((leg, descent.share_of_epoch, descent.last_epoch, descent.outcome))


def _received_plan(link: Link) -> tuple[Plan, Objective | None]:
    fields, compressed, exact, held = (link.receive()[0] for _ in range(4))
    settings = Settings(**{name: _tupled(value) for name, value in fields.items()})
    data = Compressed(**compressed)
    problem = Problem(_Counted(data.count), data, LeastSquares(**exact))
    bowl = problem.bowl(settings.scaling, settings.penalty, problem.lam(settings))
    plan = Plan(bowl, problem.rows, settings)
    if plan.method.visits_rows:
        plan = Plan(bowl, _received_rows(link, data), settings)
    if held is None:
        return plan, None
    holdout = Objective(data, bowl.scaling)
    holdout.X, holdout.y, holdout.m = held
    return plan, holdout


def _tupled(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _received_rows(link: Link, data: Compressed) -> Rows:
    rows = ArrayRows(np.empty((data.count, len(data.centre) - 1)), np.empty(data.count))
    first = 0
    while first < data.count:
        X, y = link.receive()
        rows.X[first : first + len(y)], rows.y[first : first + len(y)] = X, y
        first += len(y)
    return rows


class _Counted:
    """Stands for the rows in a descent that never visits them."""

    def __init__(self, count: int) -> None:
        self._count = count

    def __len__(self) -> int:
        return self._count

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        raise LookupError("These rows stayed with the parent")
