"""Descents on plain arrays, with held-out rows."""

from numpy.testing import assert_equal

from explorer.model.descent import Descent
from explorer.model.linalg.compress import compress
from explorer.model.losses.squared import SQUARED
from explorer.model.objective import Objective
from explorer.model.plan import Plan
from explorer.model.problem import Problem
from explorer.model.rows import ArrayRows
from explorer.model.settings import Settings
from tests.helpers import noisy_line


def descent_of(rows=50, features=3, **settings):
    X, y = noisy_line(rows + 10, features)
    training, held = ArrayRows(X[:rows], y[:rows]), ArrayRows(X[rows:], y[rows:])
    data = compress(training)
    bowl = Problem(training, data).bowl("minmax")
    plan = Plan(bowl, Settings(**settings))
    return Descent(plan, Objective.of(SQUARED, held, compress(held), bowl.scaling))


def assert_same_run(one, other):
    assert (one.outcome, one.last_epoch) == (other.outcome, other.last_epoch)
    assert_equal(one.history.every_cost(), other.history.every_cost())
    last = other.history.epoch
    for epoch in (1, last // 3, last - 1, last):
        assert_equal(one.history.at(epoch), other.history.at(epoch))
