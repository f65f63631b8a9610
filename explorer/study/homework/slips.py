"""The classic slips: how each bends the gradient or the printed J. To add one, list it here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, say
from explorer.model.methods.base import Rule
from explorer.model.objective import Objective

Gradient = Callable[[Rule, Floats, Floats], Floats]  # from the rule, θ and the start
Cost = Callable[[Objective, Floats], Floats]  # at each of many θ

_UPDATE, _COST = "e = y − h,   θ ← θ + (α / m) Xᵀe", "{cost}"


@dataclass(frozen=True)
class Cause:
    """One way in which a loop differs from ours, with each form that it takes in code."""

    name: str
    text: Message  # what happens, and what to look for
    formula: str = ""  # as it should be; {cost} stands for that of J
    gradients: tuple[Gradient, ...] = ()
    costs: tuple[Cost, ...] = ()
    of_penalty: bool = False


def _g(rule: Rule, theta: Floats) -> Floats:
    return rule.objective.value_and_gradient(theta)[1]


def _pull(rule: Rule, theta: Floats) -> Floats:
    """The penalty's share of the gradient."""
    return penalty.gradient(theta) if (penalty := rule.objective.penalty) else 0 * theta


def _errors_times(factor: float, rule: Rule, theta: Floats) -> Floats:
    return factor * _g(rule, theta) + (1 - factor) * _pull(rule, theta)


def _in_turn(rule: Rule, theta: Floats, turns: Iterable[int | slice]) -> Floats:
    gradient = np.zeros_like(theta)
    for j in turns:
        gradient[j] = _g(rule, theta - rule.alpha * gradient)[j]
    return gradient


def _with_intercept(rule: Rule, theta: Floats, _start: Floats) -> Floats:
    return _g(rule, theta) + np.append(_pull(rule, theta[[0, 0]])[1], 0 * theta[1:])


def _penalty(cost: Objective, slopes: Floats) -> Floats:
    return cost.penalty.weight * cost.penalty.size(slopes) if cost.penalty else 0 * slopes[:, 0]


NO_INTERCEPT = Cause(
    "no-intercept",
    say("θ₀ never moves, or is absent. Look for a missing column of ones, or a loop from j = 1."),
    "X = [1  x],   Xθ = θ₀ + θ₁x₁ + …",
    (lambda rule, theta, _: np.append(0.0, _g(rule, theta)[1:]),),
)
SLIPS = (
    Cause(
        "sum-not-mean",
        say(
            "The gradient is not divided by m, the number of rows, so each step is m times too "
            "long. Look for a sum where the mean belongs."
        ),
        _UPDATE,
        (
            lambda rule, theta, _: rule.objective.m * _g(rule, theta),
            lambda rule, theta, _: _errors_times(rule.objective.m, rule, theta),
        ),
    ),
    Cause(
        "wrong-sign",
        say("The step goes uphill. Look at the sign: y − h is added to θ, and h − y subtracted."),
        _UPDATE,
        (
            lambda rule, theta, _: -_g(rule, theta),
            lambda rule, theta, _: _errors_times(-1, rule, theta),
        ),
    ),
    Cause(
        "not-simultaneous",
        say(
            "The update of each θ sees those that were just updated. Look for predictions made "
            "inside the loop over j: compute the whole gradient first, and then take the step."
        ),
        _UPDATE,
        (
            lambda rule, theta, _: _in_turn(rule, theta, range(len(theta))),
            lambda rule, theta, _: _in_turn(rule, theta, [*range(1, len(theta)), 0]),
            lambda rule, theta, _: _in_turn(rule, theta, [0, slice(1, None)]),
            lambda rule, theta, _: _in_turn(rule, theta, [slice(1, None), 0]),
        ),
    ),
    NO_INTERCEPT,
    Cause(
        "stale-gradient",
        say(
            "The gradient is always that of the start. Look for predictions or errors that are "
            "computed before the loop, or from the initial θ."
        ),
        _UPDATE,
        (
            lambda rule, theta, start: _g(rule, start),
            lambda rule, theta, start: _g(rule, start) + _pull(rule, theta - start),
        ),
    ),
    Cause(
        "cost-not-halved",
        say("J is twice too large. Look for a division by m where the formula has 2m."),
        _COST,
        costs=(
            lambda cost, thetas: 2 * cost.many(thetas),
            lambda cost, thetas: 2 * cost.many(thetas) - _penalty(cost, thetas[:, 1:]),
        ),
    ),
    Cause(
        "cost-not-mean",
        say("J is not divided by m, the number of rows. Look for a sum, or for 1 / 2 * m."),
        _COST,
        costs=(
            lambda cost, thetas: cost.m * cost.many(thetas),
            lambda cost, thetas: 2 * cost.m * cost.many(thetas),
            lambda cost, thetas: cost.m**2 * cost.many(thetas),
        ),
    ),
    Cause(
        "intercept-penalized",
        say("The penalty takes in θ₀, which it must spare. Look for a sum or a slice from j = 0."),
        _COST,
        (_with_intercept,),
        (lambda cost, thetas: cost.many(thetas) + _penalty(cost, thetas[:, :1]),),
        of_penalty=True,
    ),
    Cause(
        "penalty-left-out",
        say("The penalty is missing from J or from the gradient. It belongs in both."),
        _COST,
        (lambda rule, theta, _: _g(rule, theta) - _pull(rule, theta),),
        (lambda cost, thetas: cost.many(thetas) - _penalty(cost, thetas[:, 1:]),),
        of_penalty=True,
    ),
)
