import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.messages.numbers import UNDEFINED
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.study.experiments import alpha_sweep, method_comparison
from explorer.study.explain.advice import alpha_scale, forecast_sentence
from explorer.study.explain.coefficients import equation_at
from explorer.study.explain.statistics import diagnosis_of, statistics
from explorer.study.explain.verdict import judge, outlook
from explorer.study.run import Moment, Run
from tests.helpers import (
    HOUSES_X,
    HOUSES_Y,
    dataset_of,
    design,
    finished,
    houses_dataset,
    penguins_dataset,
    table_of,
)


def played(dataset, settings):
    run = Run(dataset, settings)
    run.descent.finish()
    return run


@pytest.mark.parametrize(
    ("settings", "words", "button"),
    [
        ({"alpha": 2.0}, "past the stable limit of 1.32425", "Retry with α = 0.662"),
        ({"epochs": 100}, "needs 736 more epochs, 836 in all", "Run 736 more epochs"),
        ({"scaling": "none", "epochs": 100}, "about 1.2e9 epochs", "Normalize and retry"),
        ({"alpha": 1e-12, "epochs": 100}, "α is too small", "Retry with α = 0.662"),
    ],
)
def test_each_fix_leads_to_a_better_run(settings, words, button):
    run = finished(houses_dataset(), **settings)
    verdict = judge(run.end())
    assert words in str(verdict.sentence)
    assert str(verdict.fix.label) == button
    if verdict.fix.settings:
        run = Run(run.dataset, verdict.fix.settings)
    else:
        run = run.extended(verdict.fix.last_epoch)
    assert run.descent.finish() is Outcome.CONVERGED


@pytest.mark.parametrize("momentum", [0.3, 0.9, 0.99, "auto"])
@pytest.mark.parametrize("scaling", ["minmax", "zscore"])
def test_the_epochs_promised_under_momentum_are_enough(momentum, scaling):
    run = finished(houses_dataset(), scaling=scaling, momentum=momentum, epochs=1)
    run = run.extended(judge(run.end()).fix.last_epoch)
    assert run.descent.finish() is Outcome.CONVERGED


@pytest.mark.parametrize(
    ("settings", "cause"), [({"decay": 1.0}, "still on its way"), ({"alpha": 1.3}, "is safe")]
)
def test_a_noisy_run_is_told_its_own_fault_and_one_button_finishes_it(settings, cause):
    run = finished(houses_dataset(), method="sgd", epochs=20, **settings)
    verdict = judge(run.end())
    assert cause in str(verdict.sentence)
    assert played(run.dataset, verdict.fix.settings).outcome is Outcome.CONVERGED


def test_defaults_that_would_disappoint_are_flagged_before_the_run():
    assert str(outlook(Run(houses_dataset(), Settings())).headline) == "Ready."
    raw = outlook(Run(houses_dataset(), Settings(scaling="none")))
    assert (str(raw.headline), raw.fix.settings.scaling) == ("This will not converge.", "minmax")


def test_hovering_is_told_from_approaching_and_decay_mends_it():
    dataset = penguins_dataset("flipper_length_mm")
    slow = finished(dataset, method="sgd", alpha=1e-4, epochs=5)
    assert "still on its way" in str(judge(slow.end()).sentence)
    noisy = finished(dataset, method="sgd", alpha=0.2, epochs=30)
    verdict = judge(noisy.end())
    assert "hovers" in str(verdict.sentence)
    assert verdict.other.settings.decay == "auto"
    assert played(dataset, verdict.other.settings).outcome is Outcome.CONVERGED


def test_the_forecast_in_words():
    dataset = houses_dataset()
    limit = dataset.problem.plan(Settings()).alpha_limit

    def words(**settings):
        return str(forecast_sentence(dataset.problem.plan(Settings(**settings))))

    assert words(epochs=900) == "Converges in 836 epochs."
    assert words() == "Converges to every digit in 1,877 epochs."
    assert words(alpha=limit).startswith("Never converges")
    assert words(alpha=limit * 1.0001).startswith("Diverges")
    assert words(epochs=10) == "Needs 836 epochs to converge, and has 10."
    assert words(method="sgd").startswith("No exact forecast")
    assert "bounces" in str(judge(finished(dataset, alpha=limit, epochs=50).end()).sentence)


def test_the_slider_puts_the_limit_between_zigzag_and_divergence():
    scale = alpha_scale(houses_dataset().problem.plan(Settings()))
    assert scale.place(1.32425) == pytest.approx(0.75, abs=1e-5)
    assert scale.alpha_at(0.5) == 0.662


def test_an_earlier_epoch_is_judged_by_itself():
    run = finished(houses_dataset())
    assert [Moment(run, epoch).outcome for epoch in (5, 1500)] == ["stopped", "converged"]


def test_comparisons_span_the_outcomes_and_the_methods():
    dataset = houses_dataset()
    outcomes = [played(dataset, each).outcome for each in alpha_sweep(dataset, Settings())]
    assert outcomes == ["diverged", "unfinished", "unfinished", "converged", "converged"]
    compared = method_comparison(dataset, Settings())
    assert [each.method for each in compared] == ["batch", "batch", "minibatch", "sgd"]
    assert len({each.epochs for each in compared}) == 1


def test_an_exact_zero_is_shown_as_zero():
    run = finished(dataset_of(table_of("x,y\n1,0.3\n2,0.6\n3,0.9\n7,2.1\n")))
    assert equation_at(run.end()) == "y = 0 + 0.3·x"


@pytest.mark.parametrize(
    ("text", "reason", "undefined"),
    [
        ("x,y\n1,2\n2,5\n", "use up all the rows", [6, 5]),
        ("a,b,y\n1,2,2\n2,4,5\n3,6,5\n5,10,9\n", "Collinear", [1, 6, 6]),
        ("a,b,y\n1,7,2\n2,7,5\n3,7,5\n", "constant term", [1, 0, 6]),
        ("x,y\n1,2\n2,4\n3,6\n", "fit is exact", [3, 2]),
        ("x,y\n1,8\n2,8\n3,8\n", "target is constant", [3, 2]),
    ],
)
def test_undefined_statistics_say_why(text, reason, undefined):
    """`undefined` counts the dashes in each row. The intercept never has a VIF."""
    table = table_of(text)
    dataset = dataset_of(table, "y", table.names[:-1])
    found = statistics(finished(dataset), diagnosis_of(dataset))
    assert reason in " ".join(map(str, found.remarks))
    assert [row.count(UNDEFINED) for row in found.grid.rows] == undefined


@pytest.mark.parametrize("epochs", [840, 1000, 1300, "auto"])
def test_the_verdict_claims_only_the_digits_that_match(epochs):
    run = finished(houses_dataset(), epochs=epochs)
    found = re.search(r"To (\d) digits", str(judge(run.end()).sentence))
    assert bool(found) == (epochs != "auto")
    exact = np.linalg.lstsq(design(HOUSES_X, "none"), HOUSES_Y)[0]
    assert_allclose(run.end().coefficients, exact, 10.0 ** -(int(found[1]) if found else 6))
