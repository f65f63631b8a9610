"""Batch gradient descent: one update an epoch, from all the rows."""

from explorer.model.methods.base import Epochs, Position, Rule


def epochs(rule: Rule, start: Position, done: int) -> Epochs:
    return _with_momentum(rule, start) if rule.momentum else _plain(rule, start)


def _plain(rule: Rule, start: Position) -> Epochs:
    # X and y are the compressed rows: d + 2 of them, with the same eᵀe and Xᵀe as all m.
    X, y, m = rule.bowl.cost.X, rule.bowl.cost.y, rule.bowl.cost.m
    alpha, theta = rule.alpha, start.theta
    e = y - X @ theta
    while True:
        theta = theta + alpha / m * (X.T @ e)
        e = y - X @ theta
        J = e @ e / (2 * m)
        yield Position(theta, start.velocity, float(J))


def _with_momentum(rule: Rule, start: Position) -> Epochs:
    X, y, m = rule.bowl.cost.X, rule.bowl.cost.y, rule.bowl.cost.m
    alpha, beta, theta, v = rule.alpha, rule.momentum, start.theta, start.velocity
    e = y - X @ theta
    while True:
        v = beta * v + alpha / m * (X.T @ e)
        theta = theta + v
        e = y - X @ theta
        J = e @ e / (2 * m)
        yield Position(theta, v, float(J))
