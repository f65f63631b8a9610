"""J over a plane of θ as a bowl in space, with the paths on it and their shadows below.

A bowl is convex, so three layers hide each other rightly with no sorting: the inside that faces
the viewer, the paths, and then the near wall, which is drawn as glass.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import _, shortened
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, notice_chart
from explorer.study.charts.palette import Ink
from explorer.study.charts.plane import Plane, rings_at
from explorer.study.charts.surface import Route, narrowness, other_routes, route
from explorer.study.run import Moment, Run

TURN, TILT = 25.0, 34.0
LEAST_TILT, MOST_TILT = 4.0, 88.0  # from below, the bowl would hide what is in it
_LAMP = np.array([-0.55, -0.35, 0.76])  # right, away and up, as the viewer has them
_RINGS = 16
_HEIGHT, _FLOOR = 1.05, -0.14  # where the rim reaches 1 each way
_SLIMMEST = 0.6  # the rim's width over its length, as drawn
_WIDEST = 1.45  # a wide pane may flatten the picture by this much
_CURVED_STEPS, _CURVE_POINTS = 24, 10  # the first steps are long, so they bend with the surface
_MOST_STRETCHES = 6
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])


@dataclass(frozen=True)
class Camera:
    """Flattens points in space into a picture, with no perspective and no graphics card."""

    turn: float = TURN  # degrees around the upright axis
    tilt: float = TILT  # degrees above the floor

    @staticmethod
    def at(turn: float, tilt: float) -> "Camera":
        """The nearest usable camera, whatever a study file holds."""
        if not math.isfinite(turn + tilt):
            return Camera()
        return Camera(turn % 360, min(max(tilt, LEAST_TILT), MOST_TILT))

    def turned(self, points: Floats) -> Floats:
        """Each point as the viewer has it: right, away and up."""
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        turned: Floats = points @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return turned

    def seen(self, points: Floats) -> Floats:
        """Each point across the picture, up it, and towards the viewer."""
        cos, sin = math.cos(math.radians(self.tilt)), math.sin(math.radians(self.tilt))
        seen: Floats = self.turned(points) @ np.array([[1, 0, 0], [0, sin, -cos], [0, cos, sin]])
        return seen

    def series(self, points: Floats, mark: Mark, ink: Ink | int, **look: Any) -> Series:
        return Series.of(self.seen(points.reshape(-1, 3))[:, :2], mark, ink, **look)


@dataclass(frozen=True)
class _Space:
    """The bowl up to its rim, in the units of the drawing."""

    plane: Plane
    rim: float  # J − J* there

    @cached_property
    def half(self) -> Floats:
        half: Floats = self.plane.box(np.sqrt(2 * self.rim))[-1] - self.plane.centre
        if half.all() and not self.plane.bowl.quadratic:  # the rim lies well within that ellipse
            (rim,) = rings_at(self.plane, self.rim, 2 * half)
            half = np.abs(rim - self.plane.centre).max(axis=0)
        return half

    @cached_property
    def reach(self) -> Floats:
        """How far the rim is drawn along each axis."""
        reach: Floats = np.maximum(self.half / self.half.max(), _SLIMMEST)
        return reach

    def lifted(self, points: Floats) -> Floats:
        heights = np.minimum(self.plane.gaps(points), 4 * self.rim) / self.rim * _HEIGHT
        ground = np.clip((points - self.plane.centre) / self.half, -9, 9) * self.reach
        return np.concatenate([ground, heights[..., None]], axis=-1)

    @cached_property
    def mesh(self) -> Floats:
        """Rings from the bottom to the rim, each closed."""
        shares = np.linspace(1e-3, 1, _RINGS + 1) ** 2
        rings = rings_at(self.plane, self.rim * np.asarray(shares), 2 * self.half)
        return self.lifted(np.delete(rings, rings.shape[1] // 2, axis=1))


_space = lru_cache(maxsize=4)(_Space)  # so that its mesh outlives a frame


def bowl_chart(
    moment: Moment,
    plane: Plane,
    runs: Sequence[Run],
    camera: Camera,
    aspect: float,
    *,
    floor: bool = False,
) -> Chart:
    """The bowl. With `floor`, only its bottom, from where the path reaches the valley."""
    run, title = moment.run, _("Bowl in 3-D")
    start = plane.coordinates(run.plan.start.theta)
    rim = plane.floor_radius(start[0]) ** 2 * 0.7 if floor else 1.1 * float(plane.gaps(start)[0])
    rim = (rim or run.bowl.yardstick**2) * (4 if run.plan.past_limit else 1)
    space = _space(plane, rim)
    if not (space.half > 0).all() or not np.isfinite(space.mesh).all():
        return notice_chart(title, _("J is flat along one of these axes, so it has no bowl."))

    behind, glass, words = _scenery(space, camera)
    others, note = other_routes(moment, plane, runs)
    shadows, paths = [], []
    for way in (*others, route(moment, plane, runs)):
        on_floor, on_bowl = _path(space, camera, way, own=way.run is run, badged=bool(others))
        shadows += on_floor
        paths += on_bowl
    bottom = camera.series(np.zeros(3), Mark.CROSS, Ink.TEXT, label=_("optimum"))
    series = *behind[:2], *shadows, *behind[2:], glass, bottom, *paths, *words

    radius = float(np.hypot(*space.reach))
    # The floor's near edge and the rim's far one, which are the same at any turn.
    edges = np.array([[0, -(radius + 0.2), _FLOOR], [0, 1.1, _HEIGHT]])
    low, high = Camera(0, camera.tilt).seen(edges)[:, 1].tolist()
    wide = max(radius + 0.5, (high - low + 0.2) * aspect / 2 / _WIDEST)
    tall = max((high - low) / 2 + 0.1, wide / aspect)
    x = Axis("", -wide, wide, Scale.BARE)
    y = Axis("", (low + high) / 2 - tall, (low + high) / 2 + tall, Scale.BARE)
    valley, offer = ("", "") if floor else narrowness(run, plane)
    caption = " ".join(filter(None, (plane.caption, note, valley)))
    return Chart(title, x, y, series, caption, hint=_("Drag to turn it."), offer=offer)


def _on_floor(points: Floats) -> Floats:
    return points * [1, 1, 0] + [0, 0, _FLOOR]


def _pairs(lines: Floats) -> Floats:
    """Each line's segments, as their two ends."""
    return np.stack([lines[..., :-1, :], lines[..., 1:, :]], axis=-2)


@lru_cache(maxsize=4)
def _scenery(space: _Space, camera: Camera) -> tuple[list[Series], Series, list[Series]]:
    """The series that do not move: the floor and the inside, the near wall, and the axes."""
    mesh = space.mesh[:, ::2]  # each tile costs a call to paint, whenever the bowl turns
    quads = np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2)
    normals = np.cross(quads[:, :, 2] - quads[:, :, 0], quads[:, :, 3] - quads[:, :, 1])
    lengths = np.linalg.norm(normals, axis=2, keepdims=True)
    normals *= np.sign(normals[..., 2:]) / np.maximum(lengths, 1e-300)
    inside = camera.seen(normals)[..., 2] > 0
    depths = 0.72 - 0.62 * np.sqrt(quads[..., 2].mean(axis=2) / _HEIGHT)
    lights = 0.9 + 0.13 * camera.turned(np.where(inside[..., None], normals, -normals)) @ _LAMP
    shades = np.stack([depths, lights], axis=2)

    def tiles(at: Flags, opacity: float) -> Series:
        return camera.series(quads[at], Mark.TILES, Ink.SURFACE, shades=shades[at], opacity=opacity)

    floor = _on_floor(np.c_[_CORNERS * space.reach, np.zeros(5)])
    levels, ribs = _pairs(mesh[2::2]), _pairs(mesh[::2, :-1:5].swapaxes(0, 1))
    wires = np.vstack([levels.reshape(-1, 2, 3), ribs.reshape(-1, 2, 3)])
    behind = [
        camera.series(floor, Mark.AREA, Ink.SURFACE, opacity=0.07),
        camera.series(_on_floor(levels[1::2]), Mark.SEGMENTS, Ink.SURFACE, opacity=0.35),
        tiles(inside, 1.0),
        camera.series(wires, Mark.SEGMENTS, Ink.SURFACE, opacity=0.3),
        camera.series(mesh[-1], Mark.THIN, Ink.POINTS),
    ]
    return behind, tiles(~inside, 0.3), _axes(space, camera, floor[:4])


def _axes(space: _Space, camera: Camera, corners: Floats) -> list[Series]:
    """θ along the floor's two near edges, and J up a post at its leftmost corner."""
    plane, spots, texts, names = space.plane, [], [], []
    turned = camera.turned(corners)
    near, left = corners[turned[:, 1].argmin()], corners[turned[:, 0].argmin()]
    for along, (middle, half) in enumerate(zip(plane.centre, space.half, strict=True)):
        out = np.eye(3)[1 - along] * np.sign(near[1 - along])
        edge = near * (1 - np.eye(3)[along])
        way = np.eye(3)[along] * space.reach[along]
        for place, text in Axis("", middle - half, middle + half).ticks(5):
            if 0.06 < place < 0.94:
                spots.append(edge + way * (2 * place - 1) + 0.2 * out)
                texts.append(text)
        names.append(edge + 0.62 * out)
    lowest = plane.bowl.lowest_cost
    heights = Axis("", lowest, lowest + space.rim).ticks(5) if lowest + space.rim > lowest else []
    post = left * [1, 1, 0] + np.outer([_FLOOR, _HEIGHT], [0, 0, 1])
    marks = left * [1, 1, 0] + np.outer([at * _HEIGHT for at, _text in heights], [0, 0, 1])
    if camera.tilt < 65:  # from above, they would fall on each other
        texts += [text for _at, text in heights]
    at = np.vstack([camera.seen(np.reshape(spots, (-1, 3))), camera.seen(marks) - [0.3, 0, 0]])
    titles = *(shortened(name.split(" (")[0], 20) for name in plane.labels), "J"
    names.append(post[1] + [0, 0, 0.16])
    return [
        camera.series(post, Mark.THIN, Ink.MUTED),
        Series.of(at[: len(texts), :2], Mark.TEXT, Ink.MUTED, texts=tuple(texts)),
        camera.series(np.array(names), Mark.TEXT, Ink.TEXT, texts=titles),
    ]


def _path(
    space: _Space, camera: Camera, way: Route, *, own: bool, badged: bool
) -> tuple[list[Series], list[Series]]:
    """A path's shadow on the floor, and the path on the bowl, less what goes over the rim."""
    ink, count = way.run.number, len(way.points)
    bent = min(count - 1, _CURVED_STEPS)
    steps = np.r_[np.arange(bent * _CURVE_POINTS) / _CURVE_POINTS, bent:count]
    dense = np.column_stack([np.interp(steps, np.arange(count), each) for each in way.points.T])
    points = space.lifted(dense)
    within = np.flatnonzero(points[:, 2] <= _HEIGHT)
    stretches = np.split(points[within], np.flatnonzero(np.diff(within) > 1) + 1)[:_MOST_STRETCHES]
    shadows = [camera.series(_on_floor(each), Mark.THIN, ink, opacity=0.55) for each in stretches]
    drawn = [camera.series(each, Mark.LINE if own else Mark.THIN, ink) for each in stretches]
    drawn[0] = replace(drawn[0], label=way.title, badged=badged)
    marked = np.vstack([space.lifted(way.milestones if badged else way.points[:bent]), points[-1]])
    mark = Mark.BADGE if badged else Mark.POINTS
    drawn.append(camera.series(marked[marked[:, 2] <= _HEIGHT], mark, ink))
    if own and points[-1, 2] <= _HEIGHT:
        drop = np.array([points[-1], _on_floor(points[-1])])
        drawn += [camera.series(drop, Mark.DOTTED, ink), camera.series(points[-1], Mark.DOT, ink)]
    return shadows, drawn
