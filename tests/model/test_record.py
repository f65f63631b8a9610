from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from explorer.messages import UserError
from explorer.model.descent import Descent
from explorer.model.history import STRAYED
from explorer.model.plan import Plan
from explorer.model.record import Record
from explorer.model.settings import Settings
from explorer.progress import Cancelled
from tests.model.descents import assert_same_run, descent_of

KINDS = [
    {"alpha": 1e-3, "epochs": 5001},
    {"optimizer": "adam", "epochs": 1500},
    {"method": "sgd", "decay": 0.1, "epochs": 2500},
    {"method": "minibatch", "optimizer": "nesterov", "batch_size": 16, "epochs": 40},
]


def finished(**settings):
    descent = descent_of(**settings)
    descent.finish()
    return descent


def restored(descent, plan=None):
    record = Record.from_arrays(descent.record().arrays())
    return Descent.restored(plan or descent.plan, descent.holdout, record)


@pytest.mark.parametrize("settings", [*KINDS, {"alpha": 50.0}])
def test_a_restored_run_shows_its_results_without_iterating(settings):
    run = finished(**settings)
    plan = descent_of(**settings).plan
    plan.method = replace(plan.method, epochs=lambda *arguments: iter(()))
    back = restored(run, plan)
    assert (back.outcome, back.last_epoch) == (run.outcome, run.last_epoch)
    np.testing.assert_equal(back.history.latest, run.history.latest)
    np.testing.assert_equal(back.history.curve(), run.history.curve())
    for epoch, theta in zip(*back.history.trail(run.history.epoch, 300), strict=True):
        assert_array_equal(theta, run.history.at(epoch).theta)


@pytest.mark.parametrize("settings", KINDS)
@pytest.mark.parametrize("copy", [restored, Descent.forked])
def test_a_copy_replays_and_extends_as_one_longer_run_and_leaves_the_first(settings, copy):
    run, more = finished(**settings), settings["epochs"] + 77
    before, longer = run.record().arrays(), copy(run)
    longer.extend(more)
    longer.finish()
    middle = settings["epochs"] - 6
    np.testing.assert_equal(
        longer.history.curve(middle)[1][:, -1], run.history.curve(middle)[1][:, -1]
    )
    assert_same_run(longer, finished(**settings | {"epochs": more}))
    assert not longer.history.strayed
    np.testing.assert_equal(run.record().arrays(), before)


def test_records_taken_during_a_run_each_go_on_to_the_same_end():
    run, records = descent_of(alpha=1e-3, epochs=20_000), []
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(run.finish)
        while not job.done():
            records.append(Record.from_arrays(run.record().arrays()))
    back = Descent.restored(run.plan, run.holdout, records[len(records) // 2])
    back.finish()
    assert_same_run(back, run)


def test_a_wide_record_is_bounded_and_snaps_to_what_it_stores():
    run = finished(rows=400, features=300, optimizer="adam", epochs=3000)
    assert sum(array.nbytes for array in run.record().arrays().values()) < 2e6
    assert restored(run).history.nearest_quick(2001) == 2001
    slow = restored(finished(method="sgd", epochs=2500))
    stored = slow.record().checkpoints.epochs
    for epoch in range(2400, 2501):
        assert abs(slow.history.nearest_quick(epoch) - epoch) == abs(stored - epoch).min()
        assert slow.history.nearest_quick(epoch) in stored


def test_a_replay_under_another_shuffle_says_so():
    run = finished(method="sgd", epochs=2500)
    reshuffled = Plan(run.plan.bowl, replace(run.plan.resolved(), seed=9))
    history = restored(run, reshuffled).history
    with pytest.raises(UserError) as refusal:
        history.every_cost()
    assert str(refusal.value) == str(STRAYED)
    history = restored(run, reshuffled).history
    history.at(np.setdiff1d(range(2500), run.record().checkpoints.epochs)[0])
    assert history.strayed
    assert_array_equal(history.latest[1].theta, run.history.latest[1].theta)


def test_a_replay_can_be_cancelled():
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    run = finished(epochs=50)
    back = restored(run)
    with pytest.raises(Cancelled):
        back.history.every_cost(cancel)
    assert_same_run(back, run)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("curve_epochs", lambda array: array[::-1]),
        ("curve_epochs", lambda array: array.astype(float)),
        ("curve_costs", lambda array: array[:, 1:]),
        ("curve_costs", lambda array: array * 2),
        ("checkpoint_epochs", lambda array: array * 2),
        ("checkpoints", lambda array: array * [1, *[np.nan] * (array.shape[1] - 1)]),
        ("checkpoints", lambda array: array[:0]),
        ("ending", lambda array: np.array([5, 1, 0])),
        ("ending", lambda array: np.array([10**12, 0, 0])),
        ("ending", lambda array: np.array([9, -1, 0])),
        ("other", lambda array: np.zeros(1)),
    ],
)
def test_damaged_arrays_are_refused(name, damage):
    arrays = finished(epochs=9).record().arrays()
    with pytest.raises(ValueError, match="record of a run"):
        Record.from_arrays(arrays | {name: damage(arrays.get(name))})


def test_a_record_fits_only_a_plan_of_its_shape():
    run = finished(epochs=9)
    adam = Plan(run.plan.bowl, Settings(optimizer="adam"))
    for plan, holdout in ((adam, run.holdout), (run.plan, None)):
        with pytest.raises(ValueError, match="another"):
            Descent.restored(plan, holdout, run.record())
