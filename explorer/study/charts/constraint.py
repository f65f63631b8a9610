"""A penalty as a budget: the answer is where its circle or diamond first meets an ellipse of eᵀe.

Two θ are drawn. With the others held at their own answer, the two shapes touch exactly there.
"""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _
from explorer.model.objective import OnR
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.explain.coefficients import parameter_names
from explorer.study.selection.lambda_path import LambdaPath

_TURN = np.linspace(0, 2 * np.pi, 65)  # with the four corners among them
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_RINGS = 0.25, 0.5, 0.75, 1.0  # of the ellipse through the origin
_THINNEST = 1e-4  # of an ellipse's length; terms that repeat each other make a trough
_BUDGET = 1  # an ink


@dataclass(frozen=True, eq=False)
class Contact:
    point: Floats  # the answer's two θ
    centre: Floats  # where they would go with no penalty
    stretch: Floats  # takes the ellipses about the centre to circles

    def radius(self, point: Floats) -> float:
        return float(np.hypot(*self.stretch @ (point - self.centre)))

    def ellipse(self, radius: float) -> Floats:
        """It has a corner of its outline on the way to the answer, so that it passes through it."""
        across, up = self.stretch @ (self.point - self.centre)
        turn = _TURN + np.arctan2(up, across)
        circle = radius * np.array([np.cos(turn), np.sin(turn)])
        points: Floats = np.linalg.solve(self.stretch, circle).T + self.centre
        return points


def contact(lambdas: LambdaPath, lam: float, pair: tuple[int, int]) -> Contact:
    """`pair` counts θ₀ as 0. Unless it is one of the two, it follows them to its best value."""
    theta, cost = lambdas.theta(lam), lambdas.plain.bowl.cost
    assert isinstance(cost, OnR)
    columns, y = cost.X, cost.y
    X = columns[:, pair]
    if 0 not in pair:
        X = X - columns[:, :1] * lambdas.plain.bowl.means[[*pair]]
    lengths = np.hypot.reduce(X, axis=0)
    lengths[lengths == 0] = 1.0
    U, sizes, directions = np.linalg.svd(X / lengths, full_matrices=False)
    real = sizes > _THINNEST
    stretch = np.maximum(sizes, _THINNEST)[:, None] * directions * lengths
    way = np.linalg.solve(stretch, (y - columns @ theta) @ U * real)
    return Contact(theta[[*pair]], theta[[*pair]] + way, stretch)


def natural_pair(lambdas: LambdaPath) -> tuple[int, int]:
    """The two weightiest terms; or the only one, and θ₀."""
    first, *rest = (term + 1 for term in lambdas.ranking[:2])
    return first, rest[0] if rest else 0


def constraint_frame(
    lambdas: LambdaPath, pair: tuple[int, int], aspect: float, reach: float = np.inf
) -> tuple[Axis, Axis]:
    """It holds still while λ moves. Two slopes are to one scale, so that a circle is round."""
    lams = np.append(lambdas.lams[np.abs(lambdas.slopes).max(axis=1) <= reach], lambdas.best)
    lams = np.append(lams[:: max(1, len(lams) // 12)], lams[-2:])
    points = np.array([lambdas.theta(lam)[[*pair]] for lam in lams])
    best = contact(lambdas, lambdas.best, pair)
    budget = best.point * [-0.5, 1] if 0 in pair else _budget(lambdas, best.point)
    near = 0 in pair or np.abs(best.centre).max() <= reach
    points = np.vstack([points, best.centre if near else best.point, budget])
    low, high = points.min(axis=0), points.max(axis=0)
    half = np.where(high > low, 0.6 * (high - low), 1.0)
    if 0 not in pair:
        half = np.array([aspect, 1]) * max(half[0] / aspect, half[1])
    names = parameter_names(lambdas.plain)
    x, y = (
        Axis(names[index], float(middle - size), float(middle + size))
        for index, middle, size in zip(pair, (low + high) / 2, half, strict=True)
    )
    return x, y


def constraint_chart(
    lambdas: LambdaPath, lam: float, pair: tuple[int, int], frame: tuple[Axis, Axis]
) -> Chart:
    met, (x, y) = contact(lambdas, lam, pair), frame
    if 0 in pair:  # θ₀ is free, so the budget is a band
        heights = np.repeat([y.value_at(-1), y.value_at(2)], 2)
        budget = np.column_stack([abs(met.point[0]) * np.array([-1, 1, 1, -1]), heights])
        caption = _("θ₀ is free, so the budget is a band.")
    else:
        budget = _budget(lambdas, met.point)
        caption = _("Other θ at their optimum.") if len(lambdas.ranking) > 2 else ""
    widest = met.radius(lambdas.theta(lambdas.lams[0])[[*pair]])
    rings = np.vstack([np.repeat(met.ellipse(share * widest), 2, axis=0)[1:-1] for share in _RINGS])
    touching = met.ellipse(met.radius(met.point))
    series = (
        Series([x.low, x.high, 0, 0], [0, 0, y.low, y.high], Mark.SEGMENTS, Ink.MUTED),
        Series(rings[:, 0], rings[:, 1], Mark.SEGMENTS, Ink.SURFACE, opacity=0.35),
        Series(budget[:, 0], budget[:, 1], Mark.AREA, _BUDGET, _("budget"), 0.25),
        Series(touching[:, 0], touching[:, 1], Mark.LINE, Ink.SURFACE, _("equal error")),
        Series(met.centre[:1], met.centre[1:], Mark.CROSS, Ink.TEXT, _("no penalty")),
        Series(met.point[:1], met.point[1:], Mark.DOT, _BUDGET),
    )
    return Chart(_("Surface"), x, y, series, caption)


def _budget(lambdas: LambdaPath, point: Floats) -> Floats:
    """The outline of the θ that the penalty charges as much as this point."""
    size = lambdas.penalty.size
    power = np.log2(size(np.array([2.0])) / size(np.ones(1)))  # P(tθ) = tᵖ P(θ)
    outline: Floats = _CIRCLE * ((size(point) / size(_CIRCLE)) ** (1 / power))[:, None]
    return outline
