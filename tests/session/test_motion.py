import pytest
from numpy.testing import assert_array_equal

from explorer.session.files.opening import open_sample
from explorer.session.session import Session
from explorer.study.data.samples import SAMPLES
from explorer.study.run import Moment
from tests.helpers import finished


def watch(script):
    """What the plots and the figures were given, frame by frame."""
    seen, study = [], script.study

    def ended():
        if study.moment:
            epochs = [run.history.epoch for run in study.document.runs]
            seen.append((study.pictured, study.moment, epochs))
        return not study.playback.active

    script.until(ended)
    return seen


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr("explorer.study.pace.SPEEDS", {"normal": ("", 0.6), "instant": ("", 0)})


def test_the_first_sample_glides_live_and_in_replay_while_figures_stay_whole(script):
    script.session = Session(script)  # at the normal speed
    open_sample(script.session, SAMPLES[0], train=True)
    script.until(lambda: script.study)
    live = watch(script)
    script.study.playback.toggle_replay()
    for seen in (live, watch(script)):
        times = [pictured.epoch + pictured.glide for pictured, _moment, _epochs in seen]
        assert times == sorted(times)
        assert any(0 < time < 1 for time in times)
        assert not any(moment.glide for _pictured, moment, _epochs in seen)
        assert script.study.pictured == script.run.end()
    assert script.run.dataset.features == ("area",)
    assert_array_equal(script.run.history.costs, finished(script.run.dataset).history.costs)


def test_a_race_keeps_every_rule_in_step_from_one_start_and_is_one_undo(at_houses):
    script = at_houses
    script.set(method="sgd", decay=0.1, epochs=200)
    script.study.look(speed="normal")
    before = script.document
    script.begin("race")
    seen, runs = watch(script), script.document.runs
    names = ["plain · no momentum", "plain · β 0.766", "Nesterov", "AdaGrad", "RMSProp", "Adam"]
    assert [run.title_among(runs)[3:] for run in runs] == [*names, "Newton's method"]
    assert any(0 < min(epochs) == max(epochs) < 200 for *_moments, epochs in seen)
    for run in runs:
        assert_array_equal(run.plan.start.theta, runs[0].plan.start.theta)
        alone = finished(run.dataset, **vars(run.settings))
        assert_array_equal(run.history.costs, alone.history.costs)
    assert runs[0].near(1.5).beside(runs[5]) == runs[5].near(1.5)
    script.do("undo")
    assert script.document == before


def test_the_verdict_of_a_race_gives_the_order_of_arrival(at_houses):
    at_houses.do("race")
    arrivals = {}
    for run in at_houses.document.runs:
        epochs = range(run.history.epoch + 1)
        away = [e for e in epochs if run.bowl.distance(Moment(run, e).theta) > 1e-4]
        arrivals[run.title_among(at_houses.document.runs)[3:]] = away[-1]
    places = [at_houses.verdict.index(title) for title in sorted(arrivals, key=arrivals.get)]
    assert places == sorted(places)
    assert len(set(arrivals.values())) == 7


def test_deleting_one_racer_stops_the_race(at_houses):
    script = at_houses
    script.study.look(speed="normal")
    script.begin("step")
    script.begin("race")
    script.until(lambda: script.document.runs)
    script.begin("train")  # pauses
    runs = script.document.runs
    script.study.playback.show(4)
    script.do("delete_run")
    assert {run.outcome for run in runs} == {"stopped"}
