"""A chart as PNG or SVG, drawn by matplotlib in fonts that have its letters."""

import io
import threading
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np

from explorer.arrays import Floats
from explorer.exports.files.atomic import check_suffix, replacing
from explorer.messages import Message, at_most, distinct_names, say, shortened
from explorer.study.charts.axis import Scale
from explorer.study.charts.chart import Chart, Mark, Series, tag_places
from explorer.study.charts.palette import BADGES, HOLLOW_BADGES, LIGHT, Ink, Palette, badge

IMAGE_SUFFIXES = (".png", ".svg")
_DRAWING = threading.Lock()
_SIZE = 5.6, 3.8
_LEGEND_LETTERS = 44
_MOST_TICKS = 7
_FEW_NAMES = 5  # a longer legend would cover the data
_BESIDE = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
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
    Mark.BADGE: {"linestyle": ""},
}
_MARKERS = dict(zip(BADGES, "os^dvPos^dv", strict=True))
_OWN = "DejaVu Sans"
_PLACEHOLDERS = "Last Resort"  # it has a box for every letter


def save_chart(chart: Chart, path: Path) -> Message | None:
    """Save a chart as PNG or SVG. Return a warning if a PNG has letters that no font has."""
    check_suffix(path, *IMAGE_SUFFIXES)
    kind = path.suffix.lower()[1:]
    image = chart_image(chart, kind)
    with replacing(path) as file:
        file.write(image)
    return about_missing_letters(words_of(chart)) if kind == "png" else None


def words_of(chart: Chart) -> str:
    ticks = [label for axis in (chart.x, chart.y) for _place, label in axis.ticks(_MOST_TICKS)]
    marks = [text for each in chart.series for text in (each.label, each.tag, *each.texts)]
    return " ".join([chart.title, chart.caption, chart.x.label, chart.y.label, *ticks, *marks])


@contextmanager
def styled(words: str, palette: Palette = LIGHT, text_size: float = 10) -> Iterator[None]:
    """Style matplotlib while a figure is built and drawn, in fonts that cover `words`."""
    from matplotlib.style import context

    muted = "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"
    style: Any = {
        "text.parse_math": False,  # or a column named "US$ or R$" would be set as a formula
        "svg.fonttype": "none",
        "font.size": text_size,
        "text.color": palette.colour(Ink.TEXT),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), palette.colour(Ink.PAPER)),
        **dict.fromkeys(muted, palette.colour(Ink.MUTED)),
    }
    # The style is global, so two workers must not draw at once.
    with _DRAWING, context(style, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        with context({"font.family": [*_cover(words)[0], "sans-serif"]}):
            yield


def chart_image(chart: Chart, kind: str) -> bytes:
    from matplotlib.figure import Figure

    image = io.BytesIO()
    with styled(words_of(chart)):
        figure = Figure(_SIZE, dpi=200, layout="constrained")
        axes = figure.subplots()
        draw_axes(axes, chart, LIGHT)
        named = draw_series(axes, chart, LIGHT)
        full = any(series.mark is Mark.TEXT for series in chart.series)  # no spot is free to cover
        beside = _BESIDE if full or len(named) > _FEW_NAMES else {}
        draw_legend(axes, named, fontsize=8, framealpha=0.85, edgecolor="none", **beside)
        if chart.caption:
            figure.supxlabel(fill(chart.caption, 85), fontsize=8, color=LIGHT.colour(Ink.MUTED))
        unstamped = {"Creator": None, "Date": None} if kind == "svg" else None
        figure.savefig(image, format=kind, metadata=unstamped)
    return image.getvalue()


def draw_axes(axes: Any, chart: Chart, palette: Palette) -> None:
    axes.set_title(shortened(chart.title), loc="left", fontweight="bold")
    for side, axis, most in ((axes.xaxis, chart.x, 6), (axes.yaxis, chart.y, _MOST_TICKS)):
        ticks = axis.ticks(most * 4 if axis is chart.y and axis.levels else most)
        side.set_ticks([place for place, _ in ticks], [label for _, label in ticks])
        side.set_label_text(shortened(axis.label))
    axes.spines[:].set_visible(chart.x.scale is not Scale.BARE)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color=palette.colour(Ink.GRID))
    axes.set_axisbelow(True)
    axes.set(xlim=(0, 1), ylim=(0, 1))


def draw_series(axes: Any, chart: Chart, palette: Palette) -> dict[str, Any]:
    """Draw what may differ between frames, and return the legend's artists by label."""
    drawn = {series.label: _plot(axes, chart, series, palette) for series in chart.series}
    for series, x, y in tag_places(chart, 0.05):
        axes.text(x + 0.005, y, series.tag, color=palette.colour(series.ink), va="center")
    return {series.label: drawn[series.label] for series in chart.named}


def draw_legend(axes: Any, named: dict[str, Any], **options: Any) -> None:
    if named:
        axes.legend(named.values(), distinct_names([*named], at_most(_LEGEND_LETTERS)), **options)


def _plot(axes: Any, chart: Chart, series: Series, palette: Palette) -> Any:
    (x, y), colour = chart.places(series), palette.colour(series.ink)
    if series.mark is Mark.AREA:
        return axes.fill(x, y, color=colour, alpha=series.opacity)[0]
    if series.mark is Mark.TILES:
        return _tiles(axes, np.c_[x, y].reshape(-1, 4, 2), series, palette)
    if series.mark is Mark.SHADING and series.shades is not None:
        pixels = (
            np.multiply.outer(np.ones_like(series.shades), [*bytes.fromhex(colour[1:]), 0]) / 255
        )
        pixels[..., 3], look = series.shades, {"aspect": "auto", "interpolation": "bilinear"}
        return axes.imshow(pixels, origin="lower", extent=(*x, *y), **look)
    if series.mark is Mark.TEXT:
        return _words(axes, np.c_[x, y], series, palette)
    if series.mark is Mark.BOXES:
        sizes = {"width": x[1::2] - x[::2], "height": y[1::2] - y[::2], "bottom": y[::2]}
        return axes.bar(x[::2], **sizes, align="edge", color=colour, alpha=series.opacity)
    if series.mark is Mark.SEGMENTS:
        x, y = (np.insert(each, slice(2, None, 2), np.nan) for each in (x, y))
    style = _STYLES[series.mark]
    if isinstance(series.ink, int) and (series.badged or series.mark is Mark.BADGE):
        shape = badge(series.ink)
        style = style | {"marker": _MARKERS[shape], "markersize": 5}
        style |= {"fillstyle": "none"} if shape in HOLLOW_BADGES else {}
        style |= {"markevery": []} if series.badged else {}  # on a line, only in the legend
    return axes.plot(x, y, color=colour, alpha=series.opacity, **style)[0]


def _tiles(axes: Any, corners: Floats, series: Series, palette: Palette) -> Any:
    from matplotlib.collections import PolyCollection

    assert series.shades is not None
    fills = palette.shaded(series.shades)
    # An edge of its own colour hides the seams between tiles, but would show on glass.
    edges: Any = fills if series.opacity == 1 else "none"
    tiles = PolyCollection([*corners], facecolors=fills, edgecolors=edges, linewidths=0.4)
    tiles.set(alpha=series.opacity, antialiased=series.opacity == 1, zorder=2)
    return axes.add_collection(tiles, autolim=False)


def _words(axes: Any, places: Floats, series: Series, palette: Palette) -> None:
    patch = {"boxstyle": "round,pad=0.15", "color": palette.colour(Ink.PAPER), "alpha": 0.72}
    style = {"ha": "center", "va": "center", "fontsize": "small", "bbox": patch, "in_layout": False}
    for text, (x, y) in zip(series.texts, places, strict=True):
        if 0 <= x <= 1 and 0 <= y <= 1:
            axes.text(x, y, text, color=palette.colour(series.ink), **style)


def about_missing_letters(text: str) -> Message | None:
    missing = _cover(text)[1]
    if not missing:
        return None
    return say(
        "No font on this computer has the letters {letters}, so pictures show boxes for them.",
        letters=tuple(sorted(missing)),
    )


def _cover(text: str) -> tuple[list[str], set[str]]:
    """Matplotlib's own font and any that have letters which it lacks; and those that none has."""
    from matplotlib.font_manager import fontManager

    printed = {letter for letter in text if unicodedata.category(letter)[0] not in "CZ"}
    families, missing = [_OWN], printed - _letters_of(_OWN)
    installed = sorted({font.name for font in fontManager.ttflist}) if missing else []
    # Sans first, to match the rest of the picture.
    for family in sorted(installed, key=lambda name: "Sans" not in name):
        if missing and not family.startswith(_PLACEHOLDERS) and missing & _letters_of(family):
            families.append(family)
            missing -= _letters_of(family)
    return families, missing


@cache
def _letters_of(family: str) -> frozenset[str]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    try:
        font = get_font(findfont(FontProperties(family=[family]), fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):  # removed since it was listed, or a bitmap font
        return frozenset()
    return frozenset(map(chr, font.get_charmap()))
