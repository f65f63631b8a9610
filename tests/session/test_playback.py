import pytest
from numpy.testing import assert_array_equal

from explorer.session.commands import COMMANDS, train_title
from explorer.session.pages.verdict import apply_fix, headline, headline_figures
from explorer.session.playback import Idle, Paused, Playing, Replaying, Waiting
from tests.helpers import finished, houses_dataset


def phase(script):
    return type(script.study.playback.phase)


def test_a_run_goes_through_its_phases_to_the_same_result(at_houses):
    script = at_houses
    script.study.look(speed="slow")
    script.begin("step")
    assert phase(script) is Waiting
    for epoch in (1, 2):
        script.until(lambda epoch=epoch: f"Paused. Epoch {epoch} " in script.verdict)
        assert (phase(script), str(train_title(script.study))) == (Paused, "Resume")
        script.begin("step")
    script.begin("train")
    assert phase(script) is Playing
    script.study.look(speed="instant")
    script.settle()
    assert phase(script) is Idle
    assert_array_equal(script.run.history.costs, finished(houses_dataset()).history.costs)
    assert headline_figures(script.study) == ("R² = 0.9713",)


@pytest.mark.parametrize(
    ("setting", "headline"), [({"alpha": 2.0}, "Diverged"), ({"epochs": 50}, "Unfinished")]
)
def test_the_verdicts_fix_mends_the_run_and_can_be_undone(at_houses, setting, headline):
    script = at_houses
    script.set(**setting)
    script.do("train")
    before = script.verdict
    assert before.startswith(headline)
    assert COMMANDS["export"].enabled(script.session) == (headline != "Diverged")
    apply_fix(script.study)
    script.settle()
    assert script.verdict.startswith("Converged")
    script.do("undo")
    assert script.verdict == before


@pytest.mark.parametrize("leave", ["stop", "delete_run", "undo", "open"])
def test_leaving_a_run_in_play_stops_it(at_houses, cases, leave):
    script = at_houses
    script.study.look(speed="slow")
    script.begin("train")
    script.until(lambda: phase(script) is Playing)
    run = script.run
    script.do(leave, cases / "bom.csv")
    assert (run.outcome, phase(script)) == ("stopped", Idle)


def test_the_timeline_seeks_steps_and_replays(at_houses):
    script, playback = at_houses, at_houses.study.playback
    script.do("train")
    playback.seek(8)
    script.do("back")
    assert script.study.moment.epoch == 7
    script.do("step")
    assert (script.study.moment.epoch, len(script.document.runs)) == (8, 1)
    playback.toggle_replay()
    assert phase(script) is Replaying
    script.settle()
    assert script.study.moment.epoch == 1877


def test_one_update_walks_through_an_epoch(at_houses):
    script = at_houses
    script.set(method="sgd")
    for expected in [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (1, 0), (1, 1)]:
        script.begin("step_update")
        script.until(lambda at=expected: (m := script.study.moment) and (m.epoch, m.update) == at)


def test_methods_are_compared_in_one_command(at_houses):
    at_houses.do("methods")
    methods = [run.settings.method for run in at_houses.document.runs]
    assert methods == ["batch", "batch", "minibatch", "sgd"]


def test_an_edit_ends_a_sweep_instead_of_being_undone(at_houses):
    script = at_houses
    script.study.look(speed="normal")
    script.begin("sweep")
    script.until(lambda: phase(script) is Playing)
    script.set(features=("area",))
    assert (script.document.selection.features, len(script.document.runs)) == (("area",), 1)


def test_figures_catch_up_with_the_plots_as_soon_as_a_run_is_paused(at_houses, monkeypatch):
    script = at_houses
    monkeypatch.setattr("explorer.session.study._READINGS_A_SECOND", 0)
    script.set(alpha=1e-5, epochs=10_000_000)
    script.begin("train")
    script.until(lambda: script.study.moment)
    held, epoch = script.study.figures, script.study.moment.epoch
    script.until(lambda: script.study.moment.epoch > epoch)
    assert script.study.figures == held
    script.begin("train")
    assert script.study.figures[0] is script.study.moment


@pytest.mark.parametrize(("epochs", "planned"), [("auto", 8), (500, 500)])
def test_a_run_cut_short_by_diverging_names_both_counts(at_houses, epochs, planned):
    at_houses.set(alpha=50.0, epochs=epochs)
    at_houses.do("train")
    run = at_houses.run
    assert run.history.epoch < planned
    assert f"cut short at epoch {run.history.epoch} of {planned}." in str(
        headline(at_houses.study).headline
    )
