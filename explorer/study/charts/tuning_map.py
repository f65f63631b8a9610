"""The epochs that each pair of α and momentum would need, by theory alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, language
from explorer.model.bowl import Bowl
from explorer.model.optimizers import OPTIMIZERS, PLAIN
from explorer.model.plan import CONVERGED
from explorer.model.settings import Settings
from explorer.model.theory.forecast import Forecast, steps_needed
from explorer.model.theory.recurrence import HeavyBall, Recurrence
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.explain.advice import epoch_count
from explorer.study.run import Run

_CELLS, _MOST_WORK, _MOST_PRODUCTS = 3_000, 50_000, 4e7  # fewer cells where J has many directions
_MAP_SHARE = 0.8  # of the frame's width; the key has the rest
_KEY = np.array([[0.83, 0.86], [0.06, 0.8]])  # its edges across, then up
_KEY_STEPS = 32
_HEAVIEST = 0.9999


@dataclass(frozen=True)
class TuningMap:
    """The bowl, start and optimizer that a map is of. It is the key of the cells' cache."""

    bowl: Bowl
    start: tuple[float, ...]
    optimizer: str
    language: str

    @staticmethod
    def of(run: Run) -> "TuningMap":
        start = tuple(run.plan.start.theta)
        return TuningMap(run.bowl, start, _mapped_optimizer(run.settings), language())

    @property
    def theory(self) -> Recurrence:
        return OPTIMIZERS[self.optimizer].theory or HeavyBall()

    def limit(self, beta: float) -> float:
        return self.theory.stable_pull(beta) / self.bowl.steepest

    def tip(self, alpha: float, beta: float) -> str:
        if (pair := _rounded_pair(alpha, beta, self.optimizer)) is None:
            return ""
        alpha, beta = pair
        forecast = Forecast(self.theory, self.bowl, np.array(self.start), alpha, beta)
        epochs = forecast.steps_to_within(CONVERGED) if alpha < self.limit(beta) else None
        if epochs is None:
            return _("α {alpha}, β {beta}: never converges", alpha=alpha, beta=beta)
        count = epoch_count(epochs)
        return _("α {alpha}, β {beta}. Epochs: {epochs}", alpha=alpha, beta=beta, epochs=count)


def _rounded_pair(alpha: float, beta: float, optimizer: str) -> tuple[float, float] | None:
    """α and β as one would type them. Nesterov takes a β of 0 as automatic, so it gets a little."""
    if alpha <= 0:
        return None
    least = 0.001 if OPTIMIZERS[optimizer].takes_momentum else 0.0
    beta = 1 - float(f"{1 - min(beta, _HEAVIEST):.2g}")
    return float(f"{alpha:.3g}"), max(least, round(beta, 6))


def _mapped_optimizer(settings: Settings) -> str:
    mapped = settings.optimizer in OPTIMIZERS and settings.update_rule.theory
    return settings.optimizer if mapped else PLAIN


def settings_at(settings: Settings, x: Axis, alpha: float, beta: float) -> Settings | None:
    """The run that the map speaks of at this spot. None on its key."""
    optimizer = _mapped_optimizer(settings)
    pair = _rounded_pair(alpha, beta, optimizer)
    if pair is None or x.place(alpha) > _MAP_SHARE:
        return None
    batch = settings.changed(method="batch").changed(optimizer=optimizer)
    return replace(batch, alpha=pair[0], momentum=pair[1], decay=0.0)


def tuning_chart(upcoming: Run, runs: Sequence[Run] = ()) -> Chart:
    """The map for the rows, the scaling and the start of the run to come."""
    title = _("Epochs needed, by α and momentum")
    chart = TuningMap.of(upcoming)

    def is_on_map(run: Run) -> bool:
        same = run.bowl is chart.bowl and tuple(run.plan.start.theta) == chart.start
        return same and run.plan.rule.predictable and run.plan.settings.optimizer == chart.optimizer

    made = [run for run in runs if is_on_map(run) and not run.hidden]
    marks = [_mark(run, Mark.BADGE, run.number, run.title_among(runs)) for run in made[-6:]]
    if is_on_map(upcoming):
        marks.append(_mark(upcoming, Mark.RING, Ink.TEXT, _("now chosen")))
    caption = _("Batch, {optimizer}.", optimizer=OPTIMIZERS[chart.optimizer].title)

    def redraw(x: Axis, y: Axis) -> Chart:
        def readout(alpha: float, beta: float) -> str:
            return chart.tip(alpha, beta) if x.place(alpha) <= _MAP_SHARE else ""

        series = *_ground(chart, x, y), *marks
        return Chart(title, x, y, series, caption, readout, redraw, hint=_("Click to run a pair."))

    widest = max(chart.limit(0), chart.limit(1)) / _MAP_SHARE
    return redraw(Axis(_("learning rate α"), 0, widest), Axis(_("momentum β"), -0.04, 1.04))


def _mark(run: Run, mark: Mark, ink: Ink | int, label: str) -> Series:
    return Series([run.plan.rule.alpha], [run.plan.rule.momentum], mark, ink, label)


@lru_cache(maxsize=4)
def _ground(chart: TuningMap, x: Axis, y: Axis) -> tuple[Series, ...]:
    """The map's cells and its key. The cells end on the stable limit, so that its edge is clean."""
    low, high, right = max(y.low, 0.0), min(y.high, _HEAVIEST), x.value_at(_MAP_SHARE)
    if low >= high or right <= 0:
        return ()
    ways = len(chart.bowl.curvature)
    side = max(4, int(min(_CELLS, _MOST_WORK / ways, _MOST_PRODUCTS / ways**2) ** 0.5))
    rows = np.linspace(low, high, side)
    heavy = 1 - np.geomspace(1 - rows[-2], 1 - high, min(side, 7))  # much happens near 1
    rows = np.append(rows[:-1], heavy[1:])
    limits, left = np.array([*map(chart.limit, rows)]), max(x.low, 0.0)
    alphas = left + np.outer(np.clip(limits, left, right) - left, np.linspace(0, 1, side + 1))
    grid = np.stack([alphas, np.broadcast_to(rows[:, None], alphas.shape)], axis=2)
    cells = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    cells = cells.reshape(-1, 4, 2)
    middles = cells.mean(axis=1)
    (alpha, beta), start = middles.T, np.array(chart.start)
    needed = np.maximum(steps_needed(chart.theory, chart.bowl, start, alpha, beta, CONVERGED), 1)
    edge = Series(limits[limits <= right], rows[limits <= right], Mark.THIN, Ink.TEXT)
    if not np.isfinite(needed).any():
        return (edge,)

    fewest, usual = np.quantile(needed[np.isfinite(needed)], [0, 0.93])
    scale = Axis("", np.log10(fewest), np.log10(max(usual, 3 * fewest)), Scale.LOG)
    best = middles[needed.argmin()]
    series = [
        _tiles(cells, 1 - scale.place(needed).clip(0, 1)),
        edge,
        Series.of(best, Mark.CROSS, Ink.PAPER),
        Series.of(best - [0.11 * (x.high - x.low), 0], Mark.TEXT, Ink.TEXT, texts=(_("fastest"),)),
    ]
    return *series, *_key(scale, x, y), *_beyond(chart, x, y)


def _tiles(cells: Floats, depths: Floats) -> Series:
    return Series.of(cells, Mark.TILES, Ink.SURFACE, shades=np.c_[depths, np.ones(len(depths))])


def _key(scale: Axis, x: Axis, y: Axis) -> list[Series]:
    (left, right), (bottom, top) = map(x.value_at, _KEY[0]), map(y.value_at, _KEY[1])
    edges = np.linspace(bottom, top, _KEY_STEPS + 1)
    cells = [
        [(left, low), (right, low), (right, high), (left, high)] for low, high in pairwise(edges)
    ]
    ticks = scale.ticks(5)
    across = [x.value_at(0.93)] * len(ticks) + [x.value_at(0.9)]
    up = [bottom + place * (top - bottom) for place, _text in ticks] + [y.value_at(0.93)]
    texts = *(text for _place, text in ticks), _("epochs")
    return [
        _tiles(np.array(cells), 1 - (np.arange(_KEY_STEPS) + 0.5) / _KEY_STEPS),
        Series(across, up, Mark.TEXT, Ink.TEXT, texts=texts),
    ]


def _beyond(chart: TuningMap, x: Axis, y: Axis) -> list[Series]:
    """A word in the blank past the limit, where there is room for it."""
    beta = min((y.value_at(0.14), y.value_at(0.86)), key=lambda at: chart.limit(min(max(at, 0), 1)))
    edge = max(0.0, float(x.place(chart.limit(min(max(beta, 0), 1)))))
    if edge > _MAP_SHARE - 0.2:
        return []
    middle = x.value_at((edge + _MAP_SHARE) / 2)
    return [Series([middle], [beta], Mark.TEXT, Ink.MUTED, texts=(_("diverges"),))]
