"""Batch gradient descent: one update an epoch, from all the rows."""

from explorer.model.methods.base import Epochs, Position, Rule


def epochs(rule: Rule, start: Position, done: int) -> Epochs:
    cost_and_gradient, step = rule.objective.value_and_gradient, rule.optimizer_after(done).update
    state = start.state
    J, gradient = cost_and_gradient(state.theta)
    while True:
        state = step(state, gradient)
        J, gradient = cost_and_gradient(state.theta)
        yield Position(state, J)
