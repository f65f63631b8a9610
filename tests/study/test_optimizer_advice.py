import re

import numpy as np
import pytest

from explorer.messages import format_number
from explorer.model.optimizers import OPTIMIZERS
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.study.charts.cost import cost_chart
from explorer.study.charts.plane import plane_of
from explorer.study.charts.surface import scaling_chart, surface_chart
from explorer.study.experiments import alpha_sweep
from explorer.study.explain.advice import alpha_scale, forecast_sentence
from explorer.study.explain.steps import steps
from explorer.study.explain.verdict import judge
from explorer.study.run import Moment
from tests.helpers import finished, houses_dataset


def mended(run, fix):
    return finished(run.dataset, **vars(fix.settings or run.plan.resolved()) | epochs_of(fix))


def epochs_of(fix):
    return {"epochs": fix.last_epoch} if fix.last_epoch else {}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"optimizer": "rmsprop", "alpha": 5, "epochs": 3000}, "circles the optimum: RMSProp"),
        ({"optimizer": "adam", "alpha": 0.01, "epochs": 100}, "on its way"),
        ({"optimizer": "adagrad", "alpha": 1, "epochs": 1000}, "on its way"),
        ({"optimizer": "adam", "epochs": 60}, "more epochs, "),
        ({"optimizer": "adam", "method": "sgd", "alpha": 5, "epochs": 500}, "its own rows"),
        ({"optimizer": "adagrad", "scaling": "none", "epochs": 500}, "normalize them"),
        ({"optimizer": "adam", "alpha": 1e200}, "too large to compute"),
        ({"optimizer": "nesterov", "epochs": 20}, "at most"),
        ({"optimizer": "nesterov", "alpha": 1, "momentum": 0.9}, "stable limit of 0.8986"),
    ],
)
def test_each_verdict_names_the_cause_and_its_fix_converges(settings, words):
    run = finished(houses_dataset(), **settings)
    verdict = judge(run.end())
    assert words in str(verdict.sentence)
    assert mended(run, verdict.fix).outcome is Outcome.CONVERGED


def test_one_count_of_epochs_is_needed_wherever_it_is_shown():
    dataset = houses_dataset()
    whole, short = (finished(dataset, start="zeros", epochs=each) for each in ("auto", 100))
    needed = next(k for k in range(2000) if Moment(whole, k).outcome is Outcome.CONVERGED)
    assert f"to every digit in {whole.history.epoch:,} epochs" in str(forecast_sentence(whole.plan))
    assert str(needed) not in str(judge(whole.end()).sentence)
    long = finished(dataset, start="zeros", epochs=5000)
    assert f"there by epoch {needed};" in str(judge(long.end()).detail)
    assert f"Needs {needed} epochs" in str(forecast_sentence(short.plan))
    assert f"{needed - 100} more epochs, {needed} in all" in str(judge(short.end()).detail)
    assert scaling_chart(dataset, "minmax", "minmax", 1).caption.endswith(f"from zeros: {needed}.")


def pairs(*methods):
    return [(o, m) for o in OPTIMIZERS for m in methods if o != "newton" or m == "batch"]


@pytest.mark.parametrize(("optimizer", "method"), pairs("batch", "sgd"))
def test_steps_arrive_at_the_next_theta_of_the_run(optimizer, method):
    run = finished(houses_dataset(), optimizer=optimizer, method=method, epochs=5)
    moment = Moment(run, 3)
    following = moment.next_update() or Moment(run, 4)
    step = steps(moment)[-1]
    assert [row[-1] for row in step.grid.rows] == [*map(format_number, following.theta)]
    assert ("√" in step.formula) == (optimizer in ("adagrad", "rmsprop", "adam"))
    assert not re.search("[{}]", step.formula + step.working + "".join(step.grid.header))


@pytest.mark.parametrize(("optimizer", "method"), pairs("batch", "minibatch", "sgd"))
@pytest.mark.parametrize("epochs", ["auto", 3])
def test_the_slider_calls_the_automatic_alpha_good(optimizer, method, epochs):
    size = {"batch_size": 2} if method == "minibatch" else {}
    settings = Settings(optimizer=optimizer, method=method, epochs=epochs, **size)
    plan = houses_dataset().problem.plan(settings)
    scale = alpha_scale(plan)
    assert (np.diff(scale.edges) > 0).all()
    assert 0.25 < scale.place(plan.rule.alpha) <= 0.5


def test_a_sweep_with_no_limit_goes_from_too_slow_to_too_bold():
    dataset = houses_dataset()
    sweep = alpha_sweep(dataset, Settings(optimizer="rmsprop"))
    costs = [finished(dataset, **vars(each)).end().cost for each in sweep]
    ranked = [costs[index] for index in np.argsort([each.alpha for each in sweep])]
    assert min(ranked[0], ranked[-1]) > 10 * costs[-1]


def test_charts_draw_a_run_that_has_no_forecast():
    run = finished(houses_dataset(), optimizer="adam", epochs=40)
    labels = [series.label for series in cost_chart(run.end(), upcoming=run).series]
    assert (run.title_among([]) in labels, "forecast" in labels) == (True, False)
    surface = surface_chart(run.end(), plane_of(run, None))
    assert run.title_among([]) in [series.label for series in surface.series]
