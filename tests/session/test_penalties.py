"""A penalty in an open study."""

from numpy.testing import assert_array_equal

from explorer.model.problem import Problem
from tests.conftest import ROOT


def test_lambda_is_chosen_on_a_worker_and_then_follows_a_slider_at_once(script, houses):
    script.open(houses)
    script.study.set("penalty", "lasso")
    preparation = script.study.preparation
    assert preparation.pending and preparation.preview is None
    script.do("train")
    assert "exact lasso answer" in script.verdict
    for lam in (3.0, 0.5):
        script.study.set("lam", lam, typing=True)
        assert preparation.preview.bowl.lam == lam


def test_a_conflict_blocks_training_until_either_setting_changes(script, houses):
    script.open(houses)
    script.set(optimizer="adam", penalty="lasso")
    assert "plain, nesterov" in script.verdict
    script.set(optimizer="nesterov")
    assert script.study.obstacle is None and script.document.settings.penalty == "lasso"


def test_a_study_keeps_the_lambda_that_was_chosen(script, houses, tmp_path, monkeypatch):
    script.open(houses)
    script.set(penalty="ridge", folds=3)
    script.do("train")
    before = script.run
    script.set(penalty="none")
    script.do("save", tmp_path / "s.descent")
    monkeypatch.delattr(Problem, "curve")
    script.open(tmp_path / "s.descent")
    assert script.run.dataset is not before.dataset and not script.notice
    assert (script.run.settings.lam, script.run.bowl.lam) == ("auto", before.bowl.lam)
    assert_array_equal(script.run.end().theta, before.end().theta)


def test_a_lasso_that_outlasts_its_first_estimate_plays_to_its_end(script, monkeypatch):
    monkeypatch.setattr("explorer.study.pace._SCOUT_SECONDS", 0)
    script.open(ROOT / "data" / "penguins.csv")
    script.answer("year")
    script.set(features=script.document.table.names[:-1])
    script.set(penalty="lasso", lam=4e-5)
    estimate = script.study.preparation.preview.plan.epochs
    script.study.look(speed="fast")
    script.do("train")
    assert "Converged" in script.verdict and script.run.history.epoch > estimate
