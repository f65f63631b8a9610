"""A flat slice through the space of θ, passing through the optimum, and J's level sets on it."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, say
from explorer.model.bowl import Bowl
from explorer.model.scaling import RAW
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Mark, Series
from explorer.study.charts.palette import Ink

_LEVELS = 9
_HALF_TURN = np.cos(np.linspace(0, np.pi, 40))


@dataclass(frozen=True, eq=False)
class Plane:
    bowl: Bowl
    optimum: Floats
    basis: Floats  # two orthonormal columns
    centre: Floats  # the optimum's two coordinates
    labels: tuple[str, str]
    caption: str

    @staticmethod
    def of_parameters(
        bowl: Bowl, optimum: Floats, pair: tuple[int, int], names: list[str]
    ) -> "Plane":
        basis = np.zeros((len(optimum), 2))
        basis[pair, (0, 1)] = 1.0
        caption = ""
        if len(optimum) > 2:
            caption = _("Projected path; other θ at their optimum.")
        labels = [names[index] for index in pair]
        if bowl.scaling.method != RAW:
            labels = [str(say("{name} (scaled)", name=label)) for label in labels]
        return Plane(bowl, optimum, basis, optimum @ basis, (labels[0], labels[1]), caption)

    @staticmethod
    def of_curvature(bowl: Bowl, optimum: Floats) -> "Plane":
        """Across the valley and along it. Needs two directions that J depends on."""
        labels = _("flattest direction"), _("steepest direction")
        caption = ""
        if len(optimum) > 2:
            caption = _("Projected path; other directions at the optimum.")
        return Plane(bowl, optimum, bowl.directions[:, [-1, 0]], np.zeros(2), labels, caption)

    def coordinates(self, thetas: Floats) -> Floats:
        return (np.atleast_2d(thetas) - self.optimum) @ self.basis + self.centre

    def theta_at(self, x: float, y: float) -> Floats:
        theta = self.optimum + self.basis @ (np.array([x, y]) - self.centre)
        return np.where(self.bowl.free, theta, 0.0)

    def frame(self, points: Floats, aspect: float, *, true_shape: bool) -> tuple[Axis, Axis]:
        """Around these points and the optimum; to one scale unless that would hide the path."""
        points = np.vstack([points, self.centre])
        low, high = points.min(axis=0), points.max(axis=0)
        # Room beyond the optimum, so that the rings close around it.
        reach = np.maximum(high - self.centre, self.centre - low) * 0.3
        low, high = np.minimum(low, self.centre - reach), np.maximum(high, self.centre + reach)
        least = max(1e-11 * float(np.abs(points).max()), 1e-280) if points.any() else 1.0
        half = np.maximum((high - low) * 0.56, least)
        shape = np.array([aspect, 1.0])
        even = shape * (half / shape).max()
        half = even if true_shape else np.minimum(even, half * 1.6)
        middle = (low + high) / 2
        x, y = (
            Axis(label, float(at - size), float(at + size))
            for label, at, size in zip(self.labels, middle, half, strict=True)
        )
        return x, y

    def level_sets(self, x: Axis, y: Axis) -> list[Series]:
        """Ellipses, found in the frame's own units so that a thin valley keeps its digits."""
        size = np.array([x.high - x.low, y.high - y.low])
        stretch = self.bowl.cost.X @ self.basis * (size / size.max())
        _u, (steep, flat), (across, along) = np.linalg.svd(stretch, full_matrices=False)
        if not steep:
            return []
        corners = np.array([[x.low, y.low], [x.low, y.high], [x.high, y.low], [x.high, y.high]])
        corners = (corners - self.centre) / size
        ratio = max(flat / steep, 1e-12)
        farthest = np.hypot(corners @ across, ratio * (corners @ along)).max()
        series = []
        for radius in farthest * (np.arange(_LEVELS, 0, -1) / (_LEVELS + 0.5)) ** 2:
            ahead = min(radius / ratio, 2.0) * _HALF_TURN  # past 2, it is out of the frame
            aside = np.sqrt(np.maximum(radius**2 - (ratio * ahead) ** 2, 0.0))
            ring = np.outer(np.append(ahead, ahead[::-1]), along)
            ring += np.outer(np.append(aside, -aside[::-1]), across)
            ring = ring * size + self.centre
            series.append(Series(ring[:, 0], ring[:, 1], Mark.AREA, Ink.SURFACE, opacity=0.075))
        return series
