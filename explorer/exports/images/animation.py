"""Scenes as an animated GIF. What holds still is drawn once, and the rest over it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from textwrap import fill
from typing import Any

from explorer.exports.files.atomic import check_suffix, replacing
from explorer.exports.images.picture import (
    about_missing_letters,
    draw_axes,
    draw_legend,
    draw_series,
    styled,
    words_of,
)
from explorer.messages import Message
from explorer.progress import Progress, stage
from explorer.study.charts.film import Charts, Scene, film, still_series, usual_charts
from explorer.study.charts.palette import LIGHT, Ink, Palette
from explorer.study.run import Moment, Run

SIZE = 1280, 720
_DPI = 100
_FRAME_MS, _FIRST_MS, _LAST_MS = 70, 700, 2000
_GIF = {"save_all": True, "loop": 0, "optimize": True}
_LAYOUT = "AB;AC"  # as in the window
_KEY_LETTERS, _SWATCH_LETTERS = 80, 6
_COLOURS = 255  # and one for “as in the frame before”
_HEADER = 0.07  # of the height


def save_animation(
    end: Moment,
    path: Path,
    progress: Progress,
    charts: Charts = usual_charts,
    palette: Palette = LIGHT,
    concurrent: Sequence[Run] = (),
) -> Message | None:
    """Save the run up to `end` as a GIF. Return a warning if no font has some letters."""
    check_suffix(path, ".gif")
    scenes = film(end, charts, stage(progress, 0, 0.2), concurrent)
    words = " ".join([scenes[-1].equation, scenes[-1].figures, *map(words_of, scenes[-1].charts)])
    times = [_FIRST_MS, *[_FRAME_MS] * (len(scenes) - 2), _LAST_MS]
    with styled(words, palette, text_size=12):
        backdrop = _Backdrop(scenes, palette)
        colours = _Colours(backdrop.picture(scenes[0]), backdrop.picture(scenes[-1]))

        def frame(index: int) -> Any:
            progress(0.2 + 0.8 * index / len(scenes))
            return colours.indexed(backdrop.picture(scenes[index]))

        later = map(frame, range(1, len(scenes)))
        with replacing(path) as file:
            frame(0).save(file, "GIF", append_images=later, duration=times, **_GIF)
    return about_missing_letters(words)


class _Colours:
    """One colour table for every frame, so that the still parts do not shimmer.

    Pillow matches by a channel's top six bits, so that is how they are looked up. Flat areas then
    get their exact colour back, and white paper stays white on a slide.
    """

    def __init__(self, *pictures: Any) -> None:
        from PIL import Image

        counted = [each for picture in pictures for each in picture.getcolors(SIZE[0] * SIZE[1])]
        exact: dict[bytes, bytes] = {}
        for _count, colour in sorted(counted, reverse=True):
            exact.setdefault(bytes(channel & 0xFC for channel in colour), bytes(colour))
        self._exact = b"".join([*exact.values()][:_COLOURS])
        self._table = Image.new("P", (1, 1))
        self._table.putpalette(b"".join([*exact][:_COLOURS]))

    def indexed(self, picture: Any) -> Any:
        from PIL import Image

        made = picture.quantize(palette=self._table, dither=Image.Dither.NONE)
        made.putpalette(self._exact)
        return made


class _Backdrop:
    """A figure with all that the scenes share."""

    def __init__(self, scenes: Sequence[Scene], palette: Palette) -> None:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure
        from matplotlib.layout_engine import ConstrainedLayoutEngine

        room = ConstrainedLayoutEngine(w_pad=0.14, h_pad=0.07, rect=(0, 0, 1, 1 - _HEADER))
        figure: Any = Figure((SIZE[0] / _DPI, SIZE[1] / _DPI), _DPI, layout=room)
        FigureCanvasAgg(figure)
        self._canvas = figure.canvas
        self._palette = palette
        self._panes = [*figure.subplot_mosaic(_LAYOUT).values()]
        self._still = [*map(still_series, zip(*(scene.charts for scene in scenes), strict=True))]
        for axes, chart, still in zip(self._panes, scenes[-1].charts, self._still, strict=True):
            draw_axes(axes, chart, palette)
            bare = set(axes.get_children())
            named = draw_series(axes, chart, palette)
            series = _added(axes, bare)
            _draw_key(axes, named, chart.caption, palette)
            for artist in series:
                artist.remove()
            draw_series(axes, replace(chart, series=chart.series[:still]), palette)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)
        middle = 1 - _HEADER / 2
        longest = max((scene.equation for scene in scenes), key=len)
        self._equation = figure.text(0.012, middle, longest, size=15, weight="bold", va="center")
        self._figures = figure.text(0, middle, scenes[-1].figures, size=13, va="center")
        needed, taken = (
            t.get_window_extent().width / SIZE[0] for t in (self._equation, self._figures)
        )
        self._figures.set_x(0.96 - taken)
        self._equation.set_size(15 * min(1, (0.92 - taken) / needed))

    def picture(self, scene: Scene) -> Any:
        from PIL import Image

        self._canvas.restore_region(self._background)
        for axes, chart, still in zip(self._panes, scene.charts, self._still, strict=True):
            bare = set(axes.get_children())
            draw_series(axes, replace(chart, series=chart.series[still:]), self._palette)
            for artist in _added(axes, bare):
                axes.draw_artist(artist)
                artist.remove()
        for text, words in (self._equation, scene.equation), (self._figures, scene.figures):
            text.set_text(words)
            self._canvas.figure.draw_artist(text)
        return Image.frombuffer("RGBA", SIZE, self._canvas.buffer_rgba()).convert("RGB")


def _draw_key(axes: Any, named: dict[str, Any], caption: str, palette: Palette) -> None:
    """Draw the legend and the caption under the plot, where they hide no data."""
    from matplotlib.transforms import offset_copy

    widths = sorted((len(name) + _SWATCH_LETTERS for name in named), reverse=True)
    columns = sum(total <= _KEY_LETTERS for total in accumulate(widths))
    draw_legend(
        axes,
        named,
        loc="upper left",
        bbox_to_anchor=(0, 0),
        bbox_transform=offset_copy(axes.transAxes, axes.figure, y=-39, units="points"),
        ncols=max(1, columns),
        title=fill(caption, _KEY_LETTERS),
        title_fontsize=9,
        fontsize=9,
        labelcolor=palette.colour(Ink.MUTED),
        alignment="left",
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        handletextpad=0.4,
        columnspacing=1,
    )


def _added(axes: Any, before: set[Any]) -> list[Any]:
    return [artist for artist in axes.get_children() if artist not in before]
