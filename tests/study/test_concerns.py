"""What is wrong with a model comes before how its descent ended."""

import numpy as np
import pytest
import statsmodels.api as sm

from explorer.study.explain.concerns import assess
from explorer.study.explain.verdict import Tone, judge
from tests.helpers import csv_text, dataset_of, finished, houses_dataset, noisy_line, table_of


def verdict_on(X, y, features=None, **selection):
    return assess(finished(dataset_of(table_of(csv_text(X, y)), "y", features, **selection)).end())


def test_a_sound_model_keeps_the_descents_verdict():
    end = finished(houses_dataset()).end()
    assert assess(end) == judge(end)
    assert assess(end).tone is Tone.GOOD


def test_a_ticked_giveaway_is_named_and_one_button_leaves_it_out():
    X, y = noisy_line()
    verdict = verdict_on(np.column_stack([X, y / 2]), y, ["x1", "x4"])
    assert (verdict.tone, str(verdict.headline)) == (Tone.WARNING, "“x4” gives the target away.")
    assert "Converged" in str(verdict.detail)
    assert verdict.fix.selection.features == ("x1",)


def test_an_exact_line_is_green():
    x = np.arange(30.0)[:, None]
    assert verdict_on(x, 1.8 * x[:, 0] + 32).tone is Tone.GOOD


def test_a_run_that_fell_short_keeps_its_reason_and_its_button():
    X, y = noisy_line()
    dataset = dataset_of(table_of(csv_text(np.column_stack([X, y / 2]), y)), "y", ["x1", "x4"])
    end = finished(dataset, epochs=3).end()
    assert str(assess(end).sentence).endswith(str(judge(end).sentence))
    assert assess(end).other == judge(end).fix


@pytest.mark.parametrize("seed", range(12))
def test_a_weak_fit_is_no_better_than_the_mean_where_the_f_test_says_so(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(80, 3))
    y = 0.3 * X[:, 0] + random.normal(size=80)
    by_chance = sm.OLS(y, sm.add_constant(X)).fit().f_pvalue > 0.05
    assert (str(verdict_on(X, y).headline) == "No better than the mean.") == by_chance


def test_a_fit_that_fails_on_held_out_rows_is_no_better_than_the_mean():
    x = np.arange(40.0)[:, None]
    verdict = verdict_on(x, 30 - np.abs(x[:, 0] - 30), holdout=0.25, split="last")
    assert "No better than the mean. On rows that it has not seen" in str(verdict.sentence)


@pytest.mark.parametrize(("lost", "tone"), [(6, Tone.GOOD), (7, Tone.WARNING)])
def test_more_than_a_row_in_ten_lost_takes_the_green_away(lost, tone):
    X, y = noisy_line()
    X = np.abs(X)
    X[:lost, 0] = 0
    assert verdict_on(X, y, transform={"x1": "log"}).tone is tone
    X[:lost, 0] = np.nan
    assert verdict_on(X, y, ["x1", "x2", "x3"]).tone is tone


@pytest.mark.parametrize(("blank", "headline"), [(20, "Converged"), (40, "40 of 60 rows are left")])
def test_rows_with_no_target_matter_once_they_are_most(blank, headline):
    X, y = noisy_line()
    y[:blank] = np.nan
    assert str(verdict_on(X, y).headline).startswith(headline)


def test_a_small_fit_that_rests_on_one_row_is_no_better_than_the_mean():
    X, y = np.random.default_rng(0).normal(size=(17, 1)), np.random.default_rng(1).normal(size=17)
    X[:2, 0], y[:2] = (9, -9), (30, 12)
    X = np.column_stack([X, np.arange(17) == 0]) + [0, 1e-3] * X
    assert sm.OLS(y, sm.add_constant(X)).fit().f_pvalue < 1e-4
    assert "On rows that it has not seen" in str(verdict_on(X, y, ["x1", "x2"]).sentence)
