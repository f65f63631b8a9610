"""A flat slice through the space of θ and its optimum: its frames, level sets and gradients."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Floats
from explorer.messages import _, format_number
from explorer.model.bowl import Bowl
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import BARBS, Mark, Series, plot_height
from explorer.study.charts.palette import Ink
from explorer.study.charts.theta import theta_label
from explorer.study.run import Run

# In place of a pair of parameters.
CURVATURE = -1  # the flattest and steepest directions
VALLEY = -2  # the plane through the start, the optimum and the steepest direction
FLOOR = -3  # the same, framed without the first plunge
View = tuple[int, int] | int | None  # None is CURVATURE

_THINNEST = 1e-12  # the least ratio of a level set's width to its length that can be drawn
_NARROW = 0.15  # of the frame: rings that are thinner than this look like stripes
_ROUND = 5  # a valley that is fewer times longer than wide is not worth a word
_LEVELS = 10
_HALF_TURN = np.cos(np.linspace(0, np.pi, 41))
_TURN, _RADII = np.linspace(0, 2 * np.pi, 80, endpoint=False), np.geomspace(2e-3, 500, 28)
_LABEL_ROOM = np.array([0.3, 0.11])  # in heights of a small plot
_LONGEST_LABEL = 10
_ARROW_ROWS = 6


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane through the optimum.

    A point's *radius* is √(2 (J − J*)) there, by J's quadratic part. A level set, or ring, has one.
    """

    bowl: Bowl
    optimum: Floats
    basis: Floats  # two orthonormal columns
    centre: Floats  # the optimum's two coordinates
    labels: tuple[str, str]
    caption: str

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
        """J − J* at each point."""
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

    def shape(self, size: Floats) -> tuple[float, float, Floats, Floats]:
        """The rings' shape in a frame of this size, in whose units a thin valley keeps its digits.

        It is the radius per frame across them, how much less it is along them, and those two ways.
        """
        scale = size.max()
        _u, (steep, flat), (across, along) = np.linalg.svd(self._stretch * (size / scale))
        return float(steep * scale), max(flat / steep, _THINNEST) if steep else 1.0, across, along

    @property
    def elongation(self) -> float:
        return 1 / self.shape(np.ones(2))[1]

    def floor_radius(self, start: Floats) -> float:
        """The radius of the spot on the valley's floor straight downhill from this point."""
        return abs(float((start - self.centre) @ self._stretch[1]))

    def box(self, radius: float) -> Floats:
        """Two opposite corners around the ring of this radius."""
        steep, ratio, across, along = self.shape(np.ones(2))
        if not steep or ratio <= _THINNEST:  # a trough with no ends
            return self.centre[None]
        half: Floats = np.hypot(across, along / ratio) * (radius / steep)
        return np.array([self.centre - half, self.centre + half])

    def closed_radius(self, start: Floats) -> float:
        """The radius of the ring to keep in view: wide, yet leaving the path its room."""
        floor = self.floor_radius(start)
        radius = float(np.hypot(*self._stretch @ (start - self.centre)))
        return max(1.1 * floor, min(0.3 * radius, 3.5 * floor))

    def is_narrow(self, start: Floats) -> bool:
        """Whether the ring around the way along the floor is thin, in a frame with the start."""
        size = np.ptp(np.vstack([start, self.box(self.closed_radius(start))]), axis=0)
        steep = self.shape(size + 1e-300)[0]
        return self.elongation > _ROUND and 2 * self.floor_radius(start) < _NARROW * steep

    def frame(self, points: Floats, aspect: float, *, true_shape: bool) -> tuple[Axis, Axis]:
        """Axes around these points and the optimum; to one scale unless that hides the path."""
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
        return centred_axes(self.labels, (low + high) / 2, half)


def centred_axes(labels: Sequence[str], middle: Floats, half: Floats) -> tuple[Axis, Axis]:
    x, y = map(Axis, labels, (middle - half).tolist(), (middle + half).tolist())
    return x, y


def natural_pair(run: Run) -> View:
    return (0, 1) if len(run.optimum) == 2 else VALLEY


def plane_of(run: Run, view: View) -> Plane:
    """The plane of a view. Any but a pair of θ needs two directions that J depends on."""
    bowl, optimum, projected = run.bowl, run.optimum, len(run.optimum) > 2
    if isinstance(view, tuple) or len(bowl.curvature) < 2:
        across, up = view if isinstance(view, tuple) else (0, 1)
        basis = np.zeros((len(optimum), 2))
        basis[[across, up], [0, 1]] = 1.0
        labels = theta_label(run, across), theta_label(run, up)
        caption = _("Projected path; other θ at their optimum.") if projected else ""
        return Plane(bowl, optimum, basis, optimum @ basis, labels, caption)
    along, label = bowl.directions[:, -1], _("flattest direction")
    error = bowl.directions.T @ (run.plan.start.theta - optimum)
    rest = error[1:] / (np.abs(error).max() or 1.0)  # of the way, after the steepest direction
    if view in {VALLEY, FLOOR} and (size := np.linalg.norm(rest)) >= _THINNEST:
        along, label = bowl.directions[:, 1:] @ (rest / size), _("along the valley")
        along *= np.sign(along[np.abs(along).argmax()])  # the same from either side
    basis, labels = np.c_[along, bowl.directions[:, 0]], (label, _("steepest direction"))
    return Plane(bowl, optimum, basis, np.zeros(2), labels, _("Projected path.") * projected)


def _round_levels(lowest: float, highest_gap: float, count: int) -> list[float]:
    """Values of J − J*, falling by about half each, at which J itself is a round number."""
    if not 1e-280 < highest_gap < 1e300:
        return []
    top = math.floor(math.log10(highest_gap))
    ladder = [
        (digit * 10.0**power, power)
        for power in range(top, top - count // 3 - 2, -1)
        for digit in (5, 2, 1)
    ]
    levels = []
    for gap, power in ladder:
        rounded = (round(lowest + gap, digits - power) - lowest for digits in (0, 1))
        near = [each for each in rounded if 0.75 < each / gap < 1.3]  # none, past J's last digit
        levels += near[:1] if gap < highest_gap else []
    return levels[:count]


def rings_at(plane: Plane, gaps: ArrayLike, size: Floats) -> Floats:
    """The ring on which J − J* is each gap, as far as a frame of this size could show it."""
    if not plane.bowl.cost.loss.quadratic:
        return _surveyed_rings(plane, np.ravel(gaps).astype(float))
    steep, ratio, across, along = plane.shape(size)
    levels = np.reshape(gaps, (-1, 1))
    radii = np.sqrt(2 * levels) / steep
    ahead = np.minimum(radii / ratio, 3.0) * _HALF_TURN
    aside = np.sqrt(np.maximum(radii**2 - (ratio * ahead) ** 2, 0.0))
    spokes = np.hstack([ahead, ahead[:, ::-1]])[..., None] * along
    spokes = (spokes + np.hstack([aside, -aside[:, ::-1]])[..., None] * across) * size
    points: Floats = plane.centre + spokes * _reach(plane, spokes, levels)[..., None]
    return points


def _surveyed_rings(plane: Plane, gaps: Floats) -> Floats:
    """Rings of a J that is not quadratic. It is much like a power along each spoke."""
    spokes, heights = _survey(plane)
    logs = np.log(gaps)
    reach = np.exp([np.interp(logs, along, np.log(_RADII)) for along in heights]).T
    reach *= np.exp(np.minimum(logs[:, None] - heights[:, 0], 0) / 2)  # close in, J is quadratic
    points: Floats = plane.centre + spokes * reach[..., None]
    half = len(spokes) // 2
    return np.insert(np.hstack([points, points[:, :1]]), half, points[:, half], 1)


@lru_cache(maxsize=4)
def _survey(plane: Plane) -> tuple[Floats, Floats]:
    """Spokes to the ring of radius 1; and for each, log(J − J*) at each of the radii."""
    steep, ratio, across, along = plane.shape(np.ones(2))
    spokes = (np.outer(np.cos(_TURN), along / ratio) + np.outer(np.sin(_TURN), across)) / steep
    gaps = np.array([plane.gaps(plane.centre + radius * spokes) for radius in _RADII]).T
    return spokes, np.log(np.maximum.accumulate(np.fmax(gaps, 1e-300), axis=1))


def _reach(plane: Plane, spokes: Floats, levels: Floats) -> Floats:
    """The share of each ellipse's spokes that lies below its level. Lasso draws its rings in."""
    if plane.bowl.quadratic:
        return np.ones(spokes.shape[:2])
    share = np.full(spokes.shape[:2], 0.5)
    for halving in range(2, 18):
        gaps = plane.gaps((plane.centre + spokes * share[..., None]).reshape(-1, 2))
        share += np.where(gaps.reshape(share.shape) < levels, 1, -1) * 0.5**halving
    return share


@lru_cache(maxsize=8)
def level_sets(plane: Plane, x: Axis, y: Axis, aspect: float) -> tuple[Series, ...]:
    """Filled rings, which darken towards the optimum, then their outlines, then their labels."""
    low, size = np.array([x.low, y.low]), np.array([x.high - x.low, y.high - y.low])
    corners = low + size * np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    levels = _round_levels(plane.bowl.lowest_cost, float(plane.gaps(corners).max()), _LEVELS)
    if not levels or not plane.shape(size)[0]:
        return ()
    rings = rings_at(plane, levels, size)
    texts = [_level_text(plane.bowl.lowest_cost, gap) for gap in levels]
    spots = _label_spots((rings - low) / size, (plane.centre - low) / size, aspect)
    named = [index for index in spots if len(texts[index]) <= _LONGEST_LABEL]
    at = np.reshape([spots[index] for index in named], (-1, 2)) * size + low
    return (
        *(Series.of(each, Mark.AREA, Ink.SURFACE, opacity=0.06) for each in rings),
        Series.of(np.repeat(rings, 2, axis=1)[:, 1:-1], Mark.SEGMENTS, Ink.SURFACE, opacity=0.7),
        Series.of(at, Mark.TEXT, Ink.POINTS, texts=tuple(texts[i] for i in named)),
    )


def _level_text(lowest: float, gap: float) -> str:
    """A level's J, with the digits that tell it from the next and no more."""
    digits = math.ceil(math.log10((lowest + gap) / gap)) + 2
    return format_number(lowest + gap, min(15, max(5, digits)), grouped_from=1e4)


def _label_spots(rings: Floats, centre: Floats, aspect: float) -> dict[int, Floats]:
    """A spot for each ring with room for a label: clear of the others, and towards a corner."""
    room = _LABEL_ROOM / [aspect, 1.0]
    taken, spots = [centre], {}
    stops = np.hstack([rings, (rings[:, 1:] + rings[:, :-1]) / 2])
    inside = (np.abs(stops - 0.5) < 0.5 - room / 2).all(axis=2)
    for index, places in reversed([*enumerate(stops)]):
        free = inside[index] & (np.abs(places - np.array(taken)[:, None]) > room).any(2).all(0)
        if free.any():
            ways = places[free] - centre
            best = (ways @ [1.0, 0.6] / np.hypot(*ways.T)).argmax()
            spots[index] = places[free][best]
            taken.append(spots[index])
    return spots


@lru_cache(maxsize=4)
def downhill_arrows(plane: Plane, x: Axis, y: Axis, aspect: float, label: str) -> Series:
    """−∇J within the plane, on a grid. Longer is steeper, though not in proportion."""
    columns = max(2, round(_ARROW_ROWS * aspect))
    grid = np.meshgrid(*((np.arange(count) + 0.5) / count for count in (columns, _ARROW_ROWS)))
    points = np.c_[grid[0].ravel(), grid[1].ravel()] * [x.high - x.low, y.high - y.low]
    points += [x.low, y.low]
    slopes = np.array([plane.bowl.cost.slopes(theta) for theta in plane.thetas(points)])
    ways, unit = np.nan_to_num(-slopes @ plane.basis), plot_height(x, y, aspect)
    ways = ways / (np.abs(ways).max() or 1.0)
    sizes = np.hypot(*ways.T)
    headings = np.exp(1j * np.arctan2(*(ways * (unit.min() / unit)).T[::-1]))
    half = headings * (0.75 / _ARROW_ROWS) * np.sqrt(sizes / (sizes.max() or 1.0)) / 2
    left, right = (half * (1 - 0.7 * barb) for barb in BARBS)
    ends = np.column_stack([-half, half, left, half, right, half]).ravel()
    segments = np.repeat(points, 6, axis=0) + np.c_[ends.real, ends.imag] * unit
    return Series.of(segments, Mark.SEGMENTS, Ink.MUTED, label)
