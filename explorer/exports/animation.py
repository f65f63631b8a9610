"""Scenes as an animated GIF. What holds still is drawn once, and the rest over it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import fill
from typing import Any

from explorer.exports.atomic import check_suffix, replacing
from explorer.exports.images import draw_axes, draw_legend, draw_series, styled
from explorer.progress import Progress, stage
from explorer.study.charts.film import Charts, Scene, film, still_series, usual_charts
from explorer.study.charts.palette import LIGHT, Ink, Palette
from explorer.study.run import Moment

SIZE = 1280, 720
_DPI = 100
_FRAME_MS, _FIRST_MS, _LAST_MS = 70, 700, 2000
_LAYOUT = "AB;AC"  # as in the window
_HEADER = 0.07  # of the height


def save_animation(
    end: Moment,
    path: Path,
    progress: Progress,
    charts: Charts = usual_charts,
    palette: Palette = LIGHT,
) -> None:
    """The run from its start to `end`."""
    check_suffix(path, ".gif")
    _save(film(end, charts, stage(progress, 0, 0.2)), path, stage(progress, 0.2, 1), palette)


def _save(scenes: Sequence[Scene], path: Path, progress: Progress, palette: Palette) -> None:
    from PIL import Image

    with styled(palette, text_size=12):
        backdrop = _Backdrop(scenes, palette)
        # One table of colours for every frame, or the still parts would shimmer.
        sheet = Image.new("RGB", (SIZE[0], 2 * SIZE[1]))
        for place, scene in enumerate((scenes[0], scenes[-1])):
            sheet.paste(backdrop.picture(scene), (0, place * SIZE[1]))
        colours = sheet.quantize(255, Image.Quantize.FASTOCTREE)

        def pictures() -> Iterator[Any]:
            for index, scene in enumerate(scenes):
                progress(index / len(scenes))
                yield backdrop.picture(scene).quantize(palette=colours, dither=Image.Dither.NONE)

        frames = pictures()
        times = [_FIRST_MS, *[_FRAME_MS] * (len(scenes) - 2), _LAST_MS]
        with replacing(path) as file:
            next(frames).save(
                file,
                "GIF",
                save_all=True,
                append_images=frames,
                duration=times,
                loop=0,
                optimize=True,
            )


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
            corner = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
            tight = {"handlelength": 1.4, "handletextpad": 0.4, "columnspacing": 0.9}
            draw_legend(axes, named, ncols=4, fontsize=9, frameon=False, **corner, **tight)
            if chart.caption:
                below = {"xycoords": axes.xaxis.label, "ha": "center", "va": "top"}
                muted = palette.colour(Ink.MUTED)
                axes.annotate(fill(chart.caption, 80), (0.5, -0.2), size=9, color=muted, **below)
            for artist in series:
                artist.remove()
            draw_series(axes, replace(chart, series=chart.series[:still]), palette)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)
        middle = 1 - _HEADER / 2
        self._equation = figure.text(0.012, middle, "", size=15, weight="bold", va="center")
        self._figures = figure.text(0.7, middle, "", size=13, va="center")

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


def _added(axes: Any, before: set[Any]) -> list[Any]:
    return [artist for artist in axes.get_children() if artist not in before]
