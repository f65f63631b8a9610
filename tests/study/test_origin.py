"""A fit through the origin, against statsmodels and scikit-learn."""

import runpy

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge
from statsmodels.stats.diagnostic import het_breuschpagan

from explorer.exports.files.model_file import read_model
from explorer.exports.formats import FORMATS, export_model
from explorer.model.inference.statistics import WholeFit, infer, standard_errors
from explorer.model.scaling import SCALINGS
from explorer.model.settings import Settings
from explorer.progress import unwatched
from explorer.study.explain.concerns import assess
from explorer.study.explain.metrics import validate
from explorer.study.explain.statistics import diagnosis_of
from explorer.study.predict.cases import predict_case
from explorer.study.predict.trained import trained_model
from tests.helpers import csv_text, dataset_of, finished, noisy_line, table_of

X, Y = noisy_line(60, 2)


def through_origin(X, y, features=None, **selection):
    features = features or [f"x{at + 1}" for at in range(X.shape[1])]
    return dataset_of(table_of(csv_text(X, y)), "y", features, intercept=False, **selection)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_statistics_are_those_of_a_model_with_no_constant(weighted):
    w = np.linspace(0.5, 1.5, 60) if weighted else np.ones(60)
    dataset = through_origin(
        np.column_stack([X, w]), Y, ["x1", "x2"], **{"weights": "x3"} if weighted else {}
    )
    model, theirs = trained_model(finished(dataset).end()), sm.WLS(Y, X, w).fit()
    assert (model.intercept, model.theta[0], model.optimum.std_errors[0]) == (0, 0, None)
    assert_allclose(model.optimum.std_errors[1:], theirs.bse)
    assert_allclose(model.optimum.robust_std_errors[1:], theirs.HC3_se)
    fit = dataset.problem.fit
    found = infer(fit, np.append(0, fit.coefficients), standard_errors(fit))
    whole = WholeFit.of(fit, w)
    assert_allclose(
        [model.metrics.train["r2"], found.adjusted_r2, whole.f, whole.aic, *found.p_values[1:]],
        [theirs.rsquared, theirs.rsquared_adj, theirs.fvalue, theirs.aic, *theirs.pvalues],
    )
    bounds = theirs.get_prediction([[2.0, 9.0]], weights=1).conf_int(obs=True)[0]
    assert_allclose(predict_case(model, {"x1": 2.0, "x2": 9.0}).interval, bounds, 1e-6)


def test_the_diagnosis_and_the_folds_have_no_intercept_either():
    dataset, theirs = through_origin(X, Y), sm.OLS(Y, X).fit()
    found, influence = diagnosis_of(dataset), theirs.get_influence()
    assert_allclose(found.distances[0], influence.cooks_distance[0].max())
    assert_allclose(found.breusch_pagan, het_breuschpagan(theirs.resid, sm.add_constant(X))[0])
    for folds in ("loo", 60):
        assert_allclose(validate(dataset, Settings(folds=folds)).errors, influence.resid_press)


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso"])
def test_every_scaling_and_penalty_descends_to_the_answer(scaling, penalty):
    wide = np.column_stack([X, np.full(60, 2.0), np.zeros(60)])  # only the zeros tell nothing
    lam = {} if penalty == "none" else {"lam": 3.0}
    run = finished(through_origin(wide, Y), scaling=scaling, penalty=penalty, **lam)
    scaled = wide / run.bowl.scaling.scale
    oracle = (
        Lasso(3 / 60, tol=1e-12, max_iter=10**6)
        if penalty == "lasso"
        else Ridge(run.bowl.lam, solver="svd")
    )
    expected = oracle.set_params(fit_intercept=False).fit(scaled, Y).coef_
    assert run.outcome.value == "converged"
    assert_allclose(run.end().theta, [0, *expected], 1e-3, 1e-6)


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "sgd"},
        {"optimizer": "adam"},
        {"optimizer": "newton"},
        {"penalty": "lasso", "lam": 1e9},
        {"penalty": "lasso"},
    ],
    ids=str,
)
def test_no_rule_moves_the_intercept(settings):
    run = finished(through_origin(X, Y), epochs=20, **settings)
    assert run.end().coefficients[0] == 0
    assert run.end().cost < run.plan.start.cost


@pytest.mark.parametrize("loss", ["logistic", "poisson"])
def test_the_other_losses_do_without_it_too(loss):
    dice = np.random.default_rng(1)
    y = dice.poisson(np.exp(X[:, 0] / 9)) if loss == "poisson" else dice.random(60) < X[:, 0] / 12
    family = {"logistic": sm.families.Binomial, "poisson": sm.families.Poisson}[loss]()
    theirs, dataset = sm.GLM(1.0 * y, X, family).fit(tol=1e-12), through_origin(X, y, loss=loss)
    model = trained_model(finished(dataset, folds=5).end())
    assert_allclose([model.intercept, *model.coefficients], [0, *theirs.params], 1e-4)
    assert_allclose(model.optimum.std_errors[1:], theirs.bse, 1e-5)
    for penalty in ("ridge", "lasso"):
        run = finished(dataset, penalty=penalty, lam=0.5)
        assert (run.outcome.value, run.end().coefficients[0]) == ("converged", 0)


def test_every_export_keeps_to_it(tmp_path):
    moment = finished(through_origin(X[:, :1], 2 * X[:, 0] + np.sin(Y))).end()
    model = trained_model(moment)
    for suffix in FORMATS.keys() - {".gif"}:
        export_model(tmp_path / f"m{suffix}", moment, model, unwatched)
    assert read_model(tmp_path / "m.json") == model
    assert runpy.run_path(str(tmp_path / "m.py"))["predict"]({"x1": [0.0]}) == [0]


def test_rows_far_from_the_origin_are_named_whatever_their_r2():
    moment = finished(through_origin(X[:, :1] + 50, 100 - X[:, 0])).end()
    assert trained_model(moment).metrics.train["r2"] > 0.9
    assert "do not pass through the origin" in str(assess(moment).sentence)
