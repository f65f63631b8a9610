"""A chart as PNG or SVG, drawn without Qt."""

import io
import warnings
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np

from explorer.exports.atomic import replacing
from explorer.messages import UserError, at_most, distinct_names, say, shortened
from explorer.study.charts.chart import Chart, Mark, Series, tag_places
from explorer.study.charts.palette import LIGHT, Ink

IMAGE_SUFFIXES = (".png", ".svg")
_SIZE = 5.6, 3.8
_LEGEND_LETTERS = 44
ASPECT = 1.6  # of the plotted area at that size
_STYLES: dict[Mark, dict[str, Any]] = {
    Mark.LINE: {"linewidth": 1.8},
    Mark.THIN: {"linewidth": 1.0},
    Mark.DASHED: {"linewidth": 1.3, "linestyle": "--"},
    Mark.DASH_DOT: {"linewidth": 1.3, "linestyle": "-."},
    Mark.DOTTED: {"linewidth": 1.3, "linestyle": ":"},
    Mark.POINTS: {"linestyle": "", "marker": "o", "markersize": 4, "markeredgewidth": 0},
    Mark.TRIANGLES: {"linestyle": "", "marker": "^", "markersize": 5, "markeredgewidth": 0},
    Mark.DOT: {"linestyle": "", "marker": "o", "markersize": 7},
    Mark.CROSS: {"linestyle": "", "marker": "x", "markersize": 8, "markeredgewidth": 2},
    Mark.STAR: {"linestyle": "", "marker": "*", "markersize": 12},
    Mark.RING: {"linestyle": "", "marker": "o", "markersize": 8, "fillstyle": "none"},
    Mark.HANDLE: {"linestyle": "", "marker": "o", "markersize": 7},
    Mark.SEGMENTS: {"linewidth": 1.0},
}


def save_chart(chart: Chart, path: Path) -> None:
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise UserError(say("The name must end in one of: {endings}.", endings=IMAGE_SUFFIXES))
    image = chart_image(chart, path.suffix.lower()[1:])
    with replacing(path) as file:
        file.write(image)


def chart_image(chart: Chart, kind: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    image = io.BytesIO()
    # Without parse_math, a column named "US$ or R$" would be set as a formula.
    style: Any = {"text.parse_math": False, "svg.fonttype": "none", "font.size": 10}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(_SIZE, dpi=200, layout="constrained")
        _draw(figure, chart)
        unstamped = {"Creator": None, "Date": None} if kind == "svg" else None
        figure.savefig(image, format=kind, metadata=unstamped)
    return image.getvalue()


def _draw(figure: Any, chart: Chart) -> None:
    axes = figure.subplots()
    axes.set_title(shortened(chart.title), loc="left", fontweight="bold")
    for side, axis, most in ((axes.xaxis, chart.x, 6), (axes.yaxis, chart.y, 7)):
        ticks = axis.ticks(most)
        side.set_ticks([place for place, _ in ticks], [label for _, label in ticks])
        side.set_label_text(shortened(axis.label))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color=LIGHT.colour(Ink.GRID))
    axes.set_axisbelow(True)
    drawn = {series.label: _plot(axes, chart, series) for series in chart.series}
    for series, x, y in tag_places(chart, 0.05):
        axes.text(x + 0.005, y, series.tag, color=LIGHT.colour(series.ink), va="center")
    drawn.pop("", None)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    if drawn:
        labels = distinct_names([*drawn], at_most(_LEGEND_LETTERS))
        axes.legend(drawn.values(), labels, fontsize=8, framealpha=0.85, edgecolor="none")
    if chart.caption:
        figure.supxlabel(fill(chart.caption, 85), fontsize=8, color=LIGHT.colour(Ink.MUTED))


def _plot(axes: Any, chart: Chart, series: Series) -> Any:
    (x, y), colour = chart.places(series), LIGHT.colour(series.ink)
    if series.mark is Mark.AREA:
        return axes.fill(x, y, color=colour, alpha=series.opacity)[0]
    if series.mark is Mark.BOXES:
        sizes = {"width": x[1::2] - x[::2], "height": y[1::2] - y[::2], "bottom": y[::2]}
        return axes.bar(x[::2], **sizes, align="edge", color=colour, alpha=series.opacity)
    if series.mark is Mark.SEGMENTS:
        x, y = (np.insert(each, slice(2, None, 2), np.nan) for each in (x, y))
    return axes.plot(x, y, color=colour, alpha=series.opacity, **_STYLES[series.mark])[0]
