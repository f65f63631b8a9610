"""What lies under the paths on a plane: J's level sets, their labels, and the way downhill."""

import math
from functools import lru_cache

import numpy as np

from explorer.arrays import Floats
from explorer.messages import format_number
from explorer.study.charts.arrows import arrow_field
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.charts.plane import Plane
from explorer.study.next_step import slopes

_LEVELS = 10
_HALF_TURN = np.cos(np.linspace(0, np.pi, 41))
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


def ring(plane: Plane, gap: float, size: Floats) -> Floats:
    """The points at which J − J* is `gap`, as far as a frame of this size could show them."""
    steep, ratio, across, along = plane.shape(size)
    radius = math.sqrt(2 * gap) / steep
    ahead = min(radius / ratio, 3.0) * _HALF_TURN
    aside = np.sqrt(np.maximum(radius**2 - (ratio * ahead) ** 2, 0.0))
    spokes = np.outer(np.append(ahead, ahead[::-1]), along)
    spokes = (spokes + np.outer(np.append(aside, -aside[::-1]), across)) * size
    points: Floats = plane.centre + spokes * _reach(plane, spokes, gap)[:, None]
    return points


def _reach(plane: Plane, spokes: Floats, gap: float) -> Floats:
    """The share of each spoke of an ellipse that lies below `gap`. Lasso draws its rings in."""
    if plane.bowl.quadratic:
        return np.ones(len(spokes))
    share = np.full(len(spokes), 0.5)
    for halving in range(2, 18):
        below = plane.gaps(plane.centre + spokes * share[:, None]) < gap
        share += np.where(below, 1, -1) * 0.5**halving
    return share


@lru_cache(maxsize=8)
def level_sets(plane: Plane, x: Axis, y: Axis, aspect: float) -> tuple[Series, ...]:
    """Filled rings, which darken towards the optimum, then their outlines, then their labels."""
    low, size = np.array([x.low, y.low]), np.array([x.high - x.low, y.high - y.low])
    corners = low + size * np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    levels = round_levels(plane.bowl.lowest_cost, float(plane.gaps(corners).max()), _LEVELS)
    if not levels or not plane.shape(size)[0]:
        return ()
    rings = [ring(plane, gap, size) for gap in levels]
    edges = np.vstack([np.repeat(each, 2, axis=0)[1:-1] for each in rings])
    texts = [level_text(plane.bowl.lowest_cost, gap) for gap in levels]
    spots = _label_spots(
        [(each - low) / size for each in rings], (plane.centre - low) / size, aspect
    )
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


def _label_spots(rings: list[Floats], centre: Floats, aspect: float) -> dict[int, Floats]:
    """By ring, for those with room: clear of each other and the optimum, and towards a corner."""
    room = _LABEL_ROOM / [aspect, 1.0]
    taken, spots = [centre], {}
    for index, places in reversed([*enumerate(rings)]):
        places = np.vstack([places, (places[1:] + places[:-1]) / 2])
        free = (np.abs(places - 0.5) < 0.5 - room / 2).all(axis=1)
        for other in taken:
            free &= (np.abs(places - other) > room).any(axis=1)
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
    ways = -np.array([slopes(plane.bowl, theta) for theta in plane.thetas(points)]) @ plane.basis
    return arrow_field(points, np.nan_to_num(ways), x, y, aspect, 0.75 / _ARROW_ROWS, label)
