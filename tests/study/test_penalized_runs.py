"""What is said, shown and written of a run under a penalty."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.cli.arguments import declared_in, parser
from explorer.exports.documents.command import command_words
from explorer.exports.files.model_file import model_json, read_model
from explorer.exports.formats import FORMATS, export_model
from explorer.messages import format_number
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.progress import unwatched
from explorer.study.experiments import alpha_sweep, method_comparison, race
from explorer.study.explain.advice import alpha_scale, forecast_sentence
from explorer.study.explain.coefficients import equation_at, equation_pieces
from explorer.study.explain.metrics import validate
from explorer.study.explain.scores import scores_grid
from explorer.study.explain.steps import steps
from explorer.study.explain.verdict import judge, outlook
from explorer.study.predict.trained import trained_model
from explorer.study.run import Moment, Run
from tests.helpers import csv_text, dataset_of, finished, noisy_line, table_of

X, Y = noisy_line(50, features=4)
TABLE = table_of(csv_text(X, Y))
DATASET = dataset_of(TABLE)


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_the_model_file_holds_lambda_plain_errors_and_no_inference(penalty, tmp_path):
    run = finished(DATASET, penalty=penalty, lam=30, folds=5)
    model = trained_model(run.end())
    saved = json.loads(model_json(model))
    assert (saved["version"], saved["training"]["penalty"]) == (3, penalty)
    assert (saved["training"]["lam"], saved["metrics"]["cv"]["folds"]) == (30, 5)
    optimum = saved["optimum"]
    assert optimum["std_errors"] is optimum["robust_std_errors"] is saved["interval"] is None
    errors = Y - X @ model.coefficients - model.intercept
    assert saved["metrics"]["train"]["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert saved["training"]["cost"] == pytest.approx(optimum["cost"])
    for suffix in FORMATS.keys() - {".gif"}:
        export_model(tmp_path / f"m{suffix}", run.end(), model, unwatched)
    assert read_model(tmp_path / "m.json") == model
    assert "std. error" not in (tmp_path / "m.html").read_text("utf-8")


def test_the_equation_leaves_out_what_lasso_holds_at_zero():
    for lam, kept in ((1e-3, 4), (1e9, 0)):
        end = finished(DATASET, penalty="lasso", lam=lam).end()
        assert equation_at(end, 400).count("·") == len(equation_pieces(end)) - 1 == kept
    model = trained_model(end)
    assert scores_grid(model.metrics, model.design, "y", end.outcome).rows[0][1] == "0"


def test_a_plain_model_is_validated_only_when_asked():
    assert trained_model(finished(DATASET).end()).metrics.cv is None
    metrics = trained_model(finished(DATASET, folds="loo").end()).metrics
    assert metrics.cv["folds"] == "loo" and metrics.cv["rmse"] > metrics.train["rmse"]


def test_the_hold_out_takes_no_part_in_choosing_lambda():
    def chosen(y):
        dataset = dataset_of(table_of(csv_text(X, y)), holdout=0.2, split="last")
        settings = Settings(penalty="ridge")
        return Run(dataset, settings).bowl.lam, validate(dataset, settings).scores

    assert chosen(Y) == chosen(np.append(Y[:40], -Y[40:]))


@pytest.mark.parametrize(
    "chosen",
    [
        {"penalty": "ridge"},
        {"penalty": "ridge", "momentum": 0.5},
        {"penalty": "ridge", "optimizer": "adam", "method": "minibatch", "batch_size": 10},
        {"penalty": "lasso"},
        {"penalty": "lasso", "optimizer": "nesterov"},
    ],
)
def test_steps_show_the_update_that_the_run_takes(chosen):
    moment = Moment(finished(DATASET, lam=30, epochs=5, **chosen), 3)
    *_, cost, _, _, update = steps(moment)
    following = moment.next_update() or Moment(moment.run, 4)
    assert [row[-1] for row in update.grid.rows] == [*map(format_number, following.theta)]
    assert "λP" in cost.formula and cost.working.endswith(format_number(moment.cost))
    assert "λ / m" in update.formula


def test_an_unfinished_lasso_says_what_it_needs_and_the_fix_works():
    run = finished(DATASET, penalty="lasso", lam=30, scaling="zscore", epochs=3)
    assert "No exact forecast" in str(forecast_sentence(run.plan))
    assert alpha_scale(run.plan).limit == run.plan.alpha_limit
    longer = run.extended(judge(run.end()).fix.last_epoch)
    assert longer.descent.finish() is Outcome.CONVERGED
    assert "exact lasso answer for λ = 30" in str(judge(longer.end()).sentence)


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_a_flat_valley_is_foreseen_for_the_plain_loop_and_crossed_with_the_same_scaling(penalty):
    twins = np.column_stack([X[:, 0], X[:, 0] + np.random.default_rng(0).normal(0, 0.01, 50)])
    dataset = dataset_of(table_of(csv_text(twins, Y)))
    fix = outlook(Run(dataset, Settings(penalty=penalty, lam=1e-6, optimizer="plain"))).fix
    assert fix.settings.scaling == "minmax"
    assert finished(dataset, **vars(fix.settings)).outcome is Outcome.CONVERGED


@pytest.mark.parametrize("experiment", [alpha_sweep, method_comparison, race])
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_experiments_keep_the_penalty(experiment, penalty):
    runs = [Run(DATASET, each) for each in experiment(DATASET, Settings(penalty=penalty, lam=9))]
    assert len(runs) > 1 and len({run.cost_key for run in runs}) == 1
    assert runs[0].cost_key != Run(DATASET, Settings()).cost_key


def test_the_copied_command_repeats_the_run():
    run = finished(DATASET, penalty="lasso", optimizer="nesterov", folds=4)
    asked = declared_in(parser().parse_args(command_words(run.end())), Settings)
    assert_allclose(finished(DATASET, **asked).end().theta, run.end().theta, 0)
