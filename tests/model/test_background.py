import sys

import pytest
from numpy.testing import assert_equal

from explorer.child import Child
from explorer.model import background as hurrying
from explorer.model.background import finish_in_background
from explorer.model.optimizers import OPTIMIZERS
from tests.model.descents import assert_same_run, descent_of


@pytest.fixture
def children(monkeypatch):
    started = []
    monkeypatch.setattr(hurrying, "Child", lambda name: started.append(Child(name)) or started[-1])
    return started


@pytest.fixture
def eager(monkeypatch):
    """Any run goes to a child, and the thread does only its first step."""

    def burst(descent):
        if not hurrying._done(descent):
            descent.advance(1, seconds=0)
        hurrying.time.sleep(0.002)

    monkeypatch.setattr(hurrying, "_burst", burst)
    monkeypatch.setattr(hurrying, "_WORTH_A_CHILD_SECONDS", 0)
    monkeypatch.setattr(hurrying, "_BLOCK_CELLS", 70)


def within(calls):
    left = iter(range(calls, -1, -1))
    return lambda: bool(next(left))


def assert_as_finished(descent, **settings):
    alone = descent_of(**settings)
    alone.finish()
    assert_same_run(descent, alone)
    assert_equal(descent.record().arrays(), alone.record().arrays())


@pytest.mark.parametrize(
    "settings",
    [
        *({"optimizer": name, "epochs": 3000} for name in OPTIMIZERS),
        {"optimizer": "adam"},
        {"alpha": 50.0},
        {"method": "sgd", "decay": "auto", "epochs": 300},
        {"method": "sgd", "optimizer": "rmsprop", "epochs": 30},
        {"method": "minibatch", "momentum": "auto", "batch_size": 7},
    ],
    ids=str,
)
def test_a_child_gives_the_same_bits(children, eager, settings):
    descent = descent_of(**settings)
    finish_in_background(descent, within(10_000))
    assert len(children) == 1
    assert_as_finished(descent, **settings)


def test_a_short_run_stays_on_the_thread(children):
    descent = descent_of(epochs=20)
    finish_in_background(descent, within(1000))
    assert not children
    assert_as_finished(descent, epochs=20)


def test_told_to_wait_it_ends_the_child_and_the_descent_goes_on(children, eager):
    descent = descent_of(alpha=1e-4, epochs=30_000)
    finish_in_background(descent, lambda: descent.history.epoch < 2)
    assert descent.outcome is None
    assert children[0].process.poll() is not None
    descent.finish()
    assert_as_finished(descent, alpha=1e-4, epochs=30_000)


@pytest.mark.parametrize("mishap", ["never starts", "dies"])
def test_without_its_child_the_run_ends_on_the_thread(children, monkeypatch, tmp_path, mishap):
    monkeypatch.setattr(hurrying, "_WORTH_A_CHILD_SECONDS", 0)
    if mishap == "never starts":
        monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    descent = descent_of(alpha=1e-4, epochs=20_000)
    finish_in_background(descent, lambda: [child.process.kill() for child in children] or True)
    assert len(children) == (mishap == "dies")
    assert_as_finished(descent, alpha=1e-4, epochs=20_000)
