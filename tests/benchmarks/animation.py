from matplotlib.animation import PillowWriter
from matplotlib.figure import Figure

from explorer.exports.images.animation import save_animation
from explorer.exports.images.picture import draw_axes, draw_series
from explorer.progress import unwatched
from explorer.study.charts.film import film, usual_charts
from explorer.study.charts.palette import LIGHT
from tests.benchmarks import measure
from tests.helpers import finished, penguins_dataset


def figures(rows, folder):
    end = finished(penguins_dataset("flipper_length_mm")).end()
    ours, theirs = folder / "ours.gif", folder / "theirs.gif"

    def by_matplotlib():
        """Its own writer, on the same frames. The axes are made once, and there is no legend."""
        scenes, writer = film(end, usual_charts, unwatched), PillowWriter(14)
        figure = Figure((12.8, 7.2), 100)
        panes = [*figure.subplot_mosaic("AB;AC").values()]
        for axes, chart in zip(panes, scenes[-1].charts, strict=True):
            draw_axes(axes, chart, LIGHT)
        with writer.saving(figure, theirs, 100):
            for scene in scenes:
                for axes, chart in zip(panes, scene.charts, strict=True):
                    for artist in [*axes.lines, *axes.patches, *axes.texts]:
                        artist.remove()
                    draw_series(axes, chart, LIGHT)
                figure.suptitle(f"{scene.equation}  {scene.figures}")
                writer.grab_frame()

    times = measure.best(by_matplotlib, lambda: save_animation(end, ours, unwatched), repeats=2)
    yield measure.ratio("A GIF of a run: faster than matplotlib's writer", *times, at_least=2)
    other = f"against {theirs.stat().st_size / 1e6:.2g} MB"
    yield measure.Figure("The size of that GIF", ours.stat().st_size / 1e6, " MB", other)
