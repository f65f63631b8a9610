import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.model.settings import Settings
from explorer.study.data.samples import SAMPLES
from explorer.study.pace import Pace, frames
from explorer.study.run import Run
from explorer.tables.reader import read_table
from tests.helpers import (
    HOUSES_X,
    HOUSES_Y,
    dataset_of,
    design,
    finished,
    houses_dataset,
    plain_loop,
)

FRAMES_A_SECOND, PLOT_PIXELS, VISIBLE_PIXELS_A_SECOND = 60, 500, 15


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.file)
def test_the_fit_visibly_moves_for_three_of_its_four_seconds(sample):
    selection = sample.selection
    dataset = dataset_of(read_table(sample.source()), selection.target, selection.features)
    run, epochs = Run(dataset, Settings()), [0.0]
    pace = Pace([run.descent])  # before any epoch, as in live play
    for _ in range(4 * FRAMES_A_SECOND):
        epochs.append(pace.after(epochs[-1], 1 / FRAMES_A_SECOND, "normal"))
    run.descent.finish()
    X, y = dataset.train.rows.take(slice(None))
    plays, seconds = [frames(run, len(epochs))], 2.8  # an S-curve is at rest before its θ is
    if run.plan.forecast:  # with none, live play goes by a scout's run, which is timed
        assert epochs[-2] < epochs[-1] == pytest.approx(run.history.epoch)
        plays, seconds = [*plays, [*map(run.near, epochs)]], 3
    for moments in plays:
        fits = dataset.problem.loss.predict(np.array([m.theta for m in moments]) @ design(X).T)
        pixels = np.abs(np.diff(fits, axis=0)).max(axis=1) / np.ptp(y) * PLOT_PIXELS
        moving = pixels * FRAMES_A_SECOND > VISIBLE_PIXELS_A_SECOND
        assert moving.sum() >= seconds * FRAMES_A_SECOND
        assert pixels.max() < PLOT_PIXELS / 30  # and it never jumps


def test_a_glide_lies_between_two_true_epochs():
    run = finished(houses_dataset(), alpha=0.1, epochs=9, start="zeros")
    thetas, costs = plain_loop(design(HOUSES_X), HOUSES_Y, np.zeros(3), 0.1, 9)
    moment = run.near(2.25)
    assert_allclose(moment.theta, 0.75 * thetas[2] + 0.25 * thetas[3])
    assert (moment.epoch, moment.whole.cost) == (2, pytest.approx(costs[2]))
    assert run.near(9.5) == run.end()


@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 9.0},
        {"alpha": 1e200},
        {"alpha": 1e-300, "epochs": 50},
        {"epochs": 1},
        {"optimizer": "adam"},
        {"method": "sgd", "epochs": 40},
    ],
    ids=str,
)
def test_the_frames_of_any_run_go_forward_from_its_start_to_its_end(settings):
    run = finished(houses_dataset(), **settings)
    moments = frames(run, 50)
    times = [moment.epoch + moment.glide for moment in moments]
    assert (times[0], times, moments[-1]) == (0, sorted(times), run.end())
    assert len(set(times)) > 25 or not run.history.epoch
