"""A flat slice through the space of θ, passing through the optimum, and how to frame it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, say
from explorer.model.bowl import Bowl
from explorer.model.scaling import RAW
from explorer.study.charts.axis import Axis

_THINNEST = 1e-12  # the least ratio of a level set's width to its length that can be drawn
_NARROW = 0.15  # of the frame: rings that are thinner than this look like stripes
_ROUND = 5  # a valley that is fewer times longer than wide is not worth a word


@dataclass(frozen=True, eq=False)
class Plane:
    """A point's *radius* is √(2 (J − J*)) there, by J's quadratic part. Rings have one each."""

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
        """The extremes of J's curvature. Needs two directions that J depends on."""
        return Plane._across(bowl, optimum, bowl.directions[:, -1], _("flattest direction"))

    @staticmethod
    def of_valley(bowl: Bowl, optimum: Floats, start: Floats) -> "Plane":
        """Through the start as well: down the steepest direction, then the rest of the way."""
        error = bowl.directions.T @ (start - optimum)
        rest = error[1:] / (np.abs(error).max() or 1.0)
        if np.linalg.norm(rest) < _THINNEST:
            return Plane.of_curvature(bowl, optimum)
        along = bowl.directions[:, 1:] @ (rest / np.linalg.norm(rest))
        along *= np.sign(along[np.abs(along).argmax()])  # the same from either side
        return Plane._across(bowl, optimum, along, _("along the valley"))

    @staticmethod
    def _across(bowl: Bowl, optimum: Floats, along: Floats, label: str) -> "Plane":
        caption = _("Projected path.") if len(optimum) > 2 else ""
        basis, labels = np.c_[along, bowl.directions[:, 0]], (label, _("steepest direction"))
        return Plane(bowl, optimum, basis, np.zeros(2), labels, caption)

    @cached_property
    def key(self) -> tuple[object, ...]:
        return self.bowl, self.optimum.tobytes(), self.basis.tobytes(), self.labels

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plane) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def coordinates(self, thetas: Floats) -> Floats:
        return (np.atleast_2d(thetas) - self.optimum) @ self.basis + self.centre

    def thetas(self, points: Floats) -> Floats:
        return np.where(self.bowl.free, self.optimum + (points - self.centre) @ self.basis.T, 0.0)

    def theta_at(self, x: float, y: float) -> Floats:
        return self.thetas(np.array([x, y]))

    def gaps(self, points: Floats) -> Floats:
        """J − J* at each."""
        if not self.bowl.quadratic:
            return np.fmin(self.bowl.excess(self.thetas(points)), 1e300)
        with np.errstate(over="ignore", invalid="ignore"):  # two numbers a point, however many θ
            misses = (points - self.centre) @ self._stretch.T
            squares: Floats = np.vecdot(misses, misses)
            return np.fmin(squares / 2, 1e300)

    @cached_property
    def _stretch(self) -> Floats:
        """Two rows that give a point's radius: down the steep side, then along the floor."""
        root = self.bowl.root @ self.basis / np.sqrt(self.bowl.cost.m)
        _u, slopes, directions = np.linalg.svd(root, full_matrices=False)
        stretch: Floats = slopes[:, None] * directions
        return stretch

    def radii(self, points: Floats) -> Floats:
        radii: Floats = np.hypot(*((points - self.centre) @ self._stretch.T).T)
        return radii

    def shape(self, size: Floats) -> tuple[float, float, Floats, Floats]:
        """In a frame of this size: the radius per frame across the rings, how much less it is
        along them, and those two directions. A thin valley keeps its digits in these units.
        """
        scale = size.max()
        _u, (steep, flat), (across, along) = np.linalg.svd(self._stretch * (size / scale))
        return float(steep * scale), max(flat / steep, _THINNEST) if steep else 1.0, across, along

    @property
    def elongation(self) -> float:
        return 1 / self.shape(np.ones(2))[1]

    def floor_radius(self, start: Floats) -> float:
        """Of the spot on the valley's floor that lies straight downhill from this point."""
        return abs(float((start - self.centre) @ self._stretch[1]))

    def box(self, radius: float) -> Floats:
        """Two opposite corners around the ring of this radius."""
        steep, ratio, across, along = self.shape(np.ones(2))
        if not steep or ratio <= _THINNEST:  # a trough with no ends
            return self.centre[None]
        half: Floats = np.hypot(across, along / ratio) * (radius / steep)
        return np.array([self.centre - half, self.centre + half])

    def closed_radius(self, start: Floats) -> float:
        """Of the ring to keep whole in view: wide, yet leaving the way along the floor its room."""
        floor = self.floor_radius(start)
        return max(1.1 * floor, min(0.3 * float(self.radii(start)), 3.5 * floor))

    def is_narrow(self, start: Floats) -> bool:
        """Whether the ring around the way along the floor is thin, in a frame with the start."""
        size = np.ptp(np.vstack([start, self.box(self.closed_radius(start))]), axis=0)
        steep = self.shape(size + 1e-300)[0]
        return self.elongation > _ROUND and 2 * self.floor_radius(start) < _NARROW * steep

    def frame(self, points: Floats, aspect: float, *, true_shape: bool) -> tuple[Axis, Axis]:
        """Around these points and the optimum; to one scale unless that would hide the path."""
        points = np.vstack([points, self.centre])
        low, high = points.min(axis=0), points.max(axis=0)
        # Room beyond the optimum, so that the rings close around it.
        reach = np.maximum(high - self.centre, self.centre - low) * 0.3
        low, high = np.minimum(low, self.centre - reach), np.maximum(high, self.centre + reach)
        least = max(1e-11 * float(np.abs(points).max()), 1e-280) if points.any() else 1.0
        half = np.maximum((high - low) * 0.55, least)
        shape = np.array([aspect, 1.0])
        even = shape * (half / shape).max()
        half = even if true_shape else np.minimum(even, half * 1.15)
        middle = (low + high) / 2
        x, y = (
            Axis(label, float(at - size), float(at + size))
            for label, at, size in zip(self.labels, middle, half, strict=True)
        )
        return x, y
