"""Finishes a descent as fast as it can be done beside a window that must keep its frames.

A tight numpy loop holds the interpreter's lock, so on a thread it must rest half the time. A long
run therefore moves to a child process, which sends back its epochs as it goes.
"""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress

import numpy as np

from explorer.child import Child, Gone, Link
from explorer.model.descent import Descent
from explorer.model.history import Segment
from explorer.model.linalg.compress import Compressed
from explorer.model.linalg.least_squares import LeastSquares
from explorer.model.methods import METHODS
from explorer.model.objective import Objective
from explorer.model.plan import Plan
from explorer.model.problem import Problem
from explorer.model.record import Checkpoints, Outcome, Record
from explorer.model.rows import ArrayRows, blocks
from explorer.model.settings import Settings

_BURST_SECONDS = 0.001
_SEGMENT_SECONDS = 0.012
_TRIAL_SECONDS = 0.03  # on the thread, to learn the pace
_WORTH_A_CHILD_SECONDS = 0.5  # about twice its start-up
_MOST_CELLS = 16_000_000  # a child holds a copy of the rows, if it visits them
_MOST_TERMS = 1_000  # a wider R lets go of the lock by itself, and packing it would stall a window
_BLOCK_CELLS = 100_000


def finish_in_background(descent: Descent, keep_going: Callable[[], bool]) -> None:
    """Gives `Descent.finish`'s numbers, on a worker thread, unless it is told to wait."""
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
    # A pass over the rows lets go of the lock by itself, so only a descent on R needs a child.
    plan = descent.plan
    small = len(plan.start.theta) <= _MOST_TERMS and _cells_to_send(plan) <= _MOST_CELLS
    if plan.bowl.cost.loss.quadratic and small:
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
    for part in (plan.resolved(), plan.bowl.optimum.fit, holdout and holdout.data):
        child.send([part])  # one at a time, as packing a wide one takes a while
        _burst(descent)
        yield
    if plan.method.visits_rows:
        rows = plan.rule.rows
        for which in blocks(len(rows), size=max(1, _BLOCK_CELLS // len(plan.start.theta))):
            child.send((*rows.take(which), rows.weights(which)))
            _burst(descent)
            yield
    while not child.receive(timeout=0):  # work on until it is ready
        _burst(descent)
        yield
    child.send(descent.record().arrays())
    while True:
        if report := child.receive(timeout=_SEGMENT_SECONDS):
            (values, checkpoints), descent.share_of_epoch, last_epoch, outcome = report
            segment = Segment(values, Checkpoints(*checkpoints))
            descent.take_over(segment, last_epoch, outcome and Outcome(outcome))
        yield


def serve(link: Link) -> None:
    """The child's side of `_in_child`."""
    plan, holdout = _received_plan(link)
    Descent(plan, holdout).advance(1, seconds=0)  # imports what the method needs
    link.send("ready")
    descent = Descent.restored(plan, holdout, Record.from_arrays(link.receive()))
    while descent.outcome is None:
        epoch = descent.history.epoch
        descent.advance(descent.last_epoch, _SEGMENT_SECONDS)
        segment = descent.history.since(epoch)
        link.send((segment, descent.share_of_epoch, descent.last_epoch, descent.outcome))


def _received_plan(link: Link) -> tuple[Plan, Objective | None]:
    fields, solved, held = (link.receive()[0] for _ in range(3))
    settings = Settings.from_stored(fields)
    data = Compressed(**solved.pop("data"))
    count = data.count if METHODS[settings.method].visits_rows else 0
    X, y, w = np.empty((count, len(data.centre) - 1)), np.empty(data.count), None
    first = 0
    while first < count:
        block, targets, weights = link.receive()
        which = slice(first, first := first + len(targets))
        X[which], y[which] = block, targets
        if weights is not None:
            w = np.empty(count) if w is None else w
            w[which] = weights
    rows = ArrayRows(X, y, w, through_origin=data.through_origin)  # if never visited, a count
    problem = Problem(rows, data, fit=LeastSquares(data, **solved))
    bowl = problem.bowl(settings.scaling, settings.penalty, problem.lam(settings))
    holdout = held and Objective.of(problem.loss, rows, Compressed(**held), bowl.scaling)
    return Plan(bowl, settings), holdout
