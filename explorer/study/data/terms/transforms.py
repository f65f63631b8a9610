"""The functions that can replace a feature or the target, each with its way back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import Message, say
from explorer.notation import Operator


@dataclass(frozen=True)
class Transform:
    name: str
    title: Message
    need: Message  # its domain, in words
    allows: Callable[[Floats], Flags]  # false for a gap too
    function: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    operator: Operator
    undo: Operator

    @np.errstate(all="ignore")
    def forward(self, values: Floats) -> Floats:
        """The transformed values, with NaN outside the domain."""
        return np.where(self.allows(values), self.function(values), np.nan)

    @np.errstate(all="ignore")
    def back(self, fitted: Floats) -> Floats:
        return self.inverse(fitted)

    def back_interval(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        if self is not INVERSE:
            return self.back(low), self.back(high)
        # It turns the ends round, and one that lies across 0 from the middle has no bound.
        across, positive = (low <= 0) & (high >= 0), low + high > 0
        return (
            np.where(across & ~positive, -np.inf, self.back(high)),
            np.where(across & positive, np.inf, self.back(low)),
        )

    def refuses(self, values: Floats) -> Flags:
        """Flag the values that lie outside the domain. A gap does not."""
        return ~self.allows(values) & ~np.isnan(values)

    def of(self, name: str) -> str:
        return self.operator.text.format(name)


_SMALLEST = 1e-300  # the inverse of less would overflow
_RECIPROCAL = Operator("1/{0}", r"\frac{{1}}{{{0}}}", "1/{0}", "1 / {0}", infix=True)
LOG = Transform(
    "log",
    say("Logarithm"),
    say("a logarithm needs a value above 0"),
    lambda x: x > 0,
    np.log,
    np.exp,
    Operator("log({0})", r"\ln({0})", "LN({0})", "np.log({0})"),
    Operator("exp({0})", r"\exp({0})", "EXP({0})", "np.exp({0})"),
)
SQRT = Transform(
    "sqrt",
    say("Square root"),
    say("a square root needs a value of 0 or more"),
    lambda x: x >= 0,
    np.sqrt,
    lambda h: np.maximum(h, 0.0) ** 2,  # no root is negative, so such a fit means 0
    Operator("sqrt({0})", r"\sqrt{{{0}}}", "SQRT({0})", "np.sqrt({0})"),
    Operator("max({0}, 0)^2", r"\max({0}, 0)^{{2}}", "MAX({0},0)^2", "np.maximum({0}, 0) ** 2"),
)
INVERSE = Transform(
    "inverse",
    say("Inverse"),
    say("an inverse needs a value other than 0"),
    lambda x: np.abs(x) > _SMALLEST,
    np.reciprocal,
    np.reciprocal,
    _RECIPROCAL,
    _RECIPROCAL,
)
TRANSFORMS = {each.name: each for each in (LOG, SQRT, INVERSE)}
