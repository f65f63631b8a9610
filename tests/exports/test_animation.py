import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from explorer.exports.images.animation import SIZE, save_animation
from explorer.progress import Cancelled, unwatched
from explorer.study.charts.film import film, usual_charts
from explorer.study.charts.palette import LIGHT
from tests.helpers import finished, houses_dataset, series_named


@pytest.fixture(autouse=True)
def few_frames(monkeypatch):
    monkeypatch.setattr("explorer.study.charts.film.FRAMES", 5)


def slope_of_line(frame):
    """In pixels, of what has the run's colour in the fit's pane."""
    pane = frame[100 : SIZE[1] - 60, : SIZE[0] // 2].astype(int)
    down, across = np.nonzero(np.abs(pane - ImageColor.getrgb(LIGHT.colour(1))).sum(axis=2) < 40)
    return -np.polyfit(across, down, 1)[0]


def test_the_line_swings_up_between_axes_that_hold_still(cli, houses, tmp_path):
    path = tmp_path / "run.gif"
    assert (
        cli("train", houses, "--features", "area", "--start", "zeros", "--out", path).returncode
        == 0
    )
    with Image.open(path) as gif:
        assert (gif.format, gif.size, gif.info["loop"]) == ("GIF", SIZE, 0)
        frames = [np.array(each.convert("RGB")) for each in ImageSequence.Iterator(gif)]
    slopes = [*map(slope_of_line, frames)]
    assert len(frames) == 5 and abs(slopes[0]) < 0.01 and (np.diff(slopes) > 0).all()
    for frame in frames:
        assert frame[0, 0].tolist() == [255, 255, 255]
        assert (frame[60:, :60] == frames[0][60:, :60]).all()
        assert (frame[-45:] == frames[0][-45:]).all()


@pytest.mark.parametrize(
    "settings",
    [{}, {"alpha": 2.0}, {"method": "sgd", "epochs": 9}, {"optimizer": "adam"}, {"epochs": 1}],
)
def test_each_chart_has_one_frame_that_holds_every_line(settings):
    run = finished(houses_dataset("area"), **settings)
    scenes = film(run.end(), usual_charts, unwatched)
    for charts in zip(*(scene.charts for scene in scenes), strict=True):
        assert len({(chart.x, chart.y) for chart in charts}) == 1
    for scene in scenes:
        places = scene.charts[0].places(series_named(scene.charts[0], "model"))
        assert ((places >= 0) & (places <= 1)).all()
    assert scenes[0].figures.startswith("Epoch 0 ")
    assert any(" → " in scene.figures for scene in scenes)  # a glide's J is that of no whole epoch
    assert scenes[-1].figures.startswith(f"Epoch {run.history.epoch:,} ")


def test_a_cancelled_animation_leaves_the_old_file(tmp_path):
    def progress(share):
        if share > 0.6:
            raise Cancelled

    path = tmp_path / "run.gif"
    path.write_text("old")
    with pytest.raises(Cancelled):
        save_animation(finished(houses_dataset("area")).end(), path, progress)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
