"""A penalty is one small class, which every method and optimizer then obeys."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model

from explorer.model.objective import Penalty
from explorer.model.settings import Settings
from explorer.study.run import make_plan
from tests.helpers import csv_text, dataset_of, design, noisy_line, table_of

X, Y = noisy_line(50, features=5)


class Ridge(Penalty):
    def value(self, theta):
        return self.weight * (theta[1:] @ theta[1:]) / 2

    def gradient(self, theta):
        return self.weight * np.append(0, theta[1:])


class Lasso(Penalty):
    def value(self, theta):
        return self.weight * np.abs(theta[1:]).sum()

    def proximal(self, theta, alpha):
        shrunk = np.sign(theta) * np.maximum(np.abs(theta) - alpha * self.weight, 0)
        return np.append(theta[0], shrunk[1:])


def penalized_theta(penalty, **settings):
    dataset = dataset_of(table_of(csv_text(X, Y)))
    plan = make_plan(dataset, Settings("zscore", alpha=0.3, **settings))
    plan.rule.objective.penalty = penalty
    items = plan.method.epochs(plan.rule, plan.start, 0)
    return next(islice((item for item in items if not isinstance(item, float)), 400, None)).theta


@pytest.mark.parametrize(
    "settings", [{}, {"optimizer": "nesterov"}, {"method": "minibatch", "batch_size": 50}]
)
@pytest.mark.parametrize(
    ("penalty", "oracle"),
    [(Ridge(20 / 50), linear_model.Ridge(20)), (Lasso(2.0), linear_model.Lasso(2.0, tol=1e-14))],
)
def test_penalties_reach_the_answers_of_scikit_learn(penalty, oracle, settings):
    oracle.fit(design(X, "zscore")[:, 1:], Y)
    theta = penalized_theta(penalty, **settings)
    assert_allclose(theta, [oracle.intercept_, *oracle.coef_], rtol=1e-7)
    assert_array_equal(theta[1:] == 0, oracle.coef_ == 0)
    assert (0 in oracle.coef_) == isinstance(penalty, Lasso)
