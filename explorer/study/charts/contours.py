"""What lies under the paths on a plane: J's level sets, their labels, and the way downhill."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Floats
from explorer.messages import format_number
from explorer.study.charts.arrows import arrow_field
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.charts.plane import Plane

_LEVELS = 10
_HALF_TURN = np.cos(np.linspace(0, np.pi, 41))
_TURN, _RADII = np.linspace(0, 2 * np.pi, 80, endpoint=False), np.geomspace(2e-3, 500, 28)
_LABEL_ROOM = np.array([0.3, 0.11])  # in heights of a small plot
_LONGEST_LABEL = 10
_ARROW_ROWS = 6


def round_levels(lowest: float, highest_gap: float, count: int) -> list[float]:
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
    """For each gap, the points at which J − J* is that, as far as such a frame could show them."""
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
    """J rises along each spoke much as a power does, so a few values of it place any level."""
    spokes, heights = _survey(plane)
    logs = np.log(gaps)
    reach = np.exp([np.interp(logs, along, np.log(_RADII)) for along in heights]).T
    reach *= np.exp(np.minimum(logs[:, None] - heights[:, 0], 0) / 2)  # close in, J is quadratic
    points: Floats = plane.centre + spokes * reach[..., None]
    return np.insert(
        np.hstack([points, points[:, :1]]), len(spokes) // 2, points[:, len(spokes) // 2], 1
    )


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
    levels = round_levels(plane.bowl.lowest_cost, float(plane.gaps(corners).max()), _LEVELS)
    if not levels or not plane.shape(size)[0]:
        return ()
    rings = rings_at(plane, levels, size)
    edges = np.repeat(rings, 2, axis=1)[:, 1:-1].reshape(-1, 2)
    texts = [level_text(plane.bowl.lowest_cost, gap) for gap in levels]
    spots = _label_spots((rings - low) / size, (plane.centre - low) / size, aspect)
    named = [index for index in spots if len(texts[index]) <= _LONGEST_LABEL]
    at = np.reshape([spots[index] for index in named], (-1, 2)) * size + low
    return (
        *(Series(each[:, 0], each[:, 1], Mark.AREA, Ink.SURFACE, opacity=0.06) for each in rings),
        Series(edges[:, 0], edges[:, 1], Mark.SEGMENTS, Ink.SURFACE, opacity=0.7),
        Series(at[:, 0], at[:, 1], Mark.TEXT, Ink.POINTS, texts=tuple(texts[i] for i in named)),
    )


def level_text(lowest: float, gap: float) -> str:
    """With the digits that tell this level from the next, and no more."""
    digits = math.ceil(math.log10((lowest + gap) / gap)) + 2
    return format_number(lowest + gap, min(15, max(5, digits)), grouped_from=1e4)


def _label_spots(rings: Floats, centre: Floats, aspect: float) -> dict[int, Floats]:
    """By ring, for those with room: clear of each other and the optimum, and towards a corner."""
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
    points = np.c_[
        x.low + grid[0].ravel() * (x.high - x.low), y.low + grid[1].ravel() * (y.high - y.low)
    ]
    ways = (
        -np.array([plane.bowl.cost.slopes(theta) for theta in plane.thetas(points)]) @ plane.basis
    )
    return arrow_field(points, np.nan_to_num(ways), x, y, aspect, 0.75 / _ARROW_ROWS, label)
