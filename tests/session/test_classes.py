"""A yes/no target and a count, from opening to export, as the window would drive them."""

import runpy

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.metrics import confusion_matrix
from statsmodels.genmod.families import Poisson

from explorer.exports.formats import FORMATS, export_model
from explorer.progress import unwatched
from explorer.session.editing.columns import choose_positive, column_menu, positive_levels
from explorer.session.files.opening import open_blank
from explorer.session.pages import PLOTS, checks, lambda_path, models, predict
from explorer.session.pages.effects import effects_on_show, scores_on_show, validated_on_show
from explorer.session.pages.question import set_target
from explorer.session.pages.threshold import decisions_on_show
from explorer.session.pages.verdict import apply_fix
from explorer.study.charts.chart import Mark, Spot
from explorer.study.charts.diagnostics import against_fitted
from explorer.study.charts.film import film
from explorer.study.charts.fit import fit_chart
from explorer.study.charts.plane import plane_of, rings_at
from explorer.study.explain.effects import effects
from explorer.study.predict.trained import trained_model


def people(rows=200, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(0, 10, (rows, 3)).round(2), columns=[*"abc"])
    frame["years"] = random.integers(1, 9, rows)
    z = 0.8 * (frame.a - frame.b)
    frame["ill"] = np.where(random.random(rows) < expit(z), "yes", "no")
    frame["visits"] = random.poisson(frame.years * np.exp(z / 3 - 1))
    return frame


def opened(script, target="ill", features=("a", "b"), frame=None, train=True, **choices):
    (people() if frame is None else frame).to_csv(path := script.folder / "t.csv", index=False)
    script.open(path)
    set_target(script.study, target)
    script.set(features=features, **choices)
    if train:
        script.do("train")
    return script.study


def awaited(script, ask):
    for _ in range(2):
        ask(script.study)
        script.settle()
    return ask(script.study)


def logit(formula="ill ~ a + b"):
    return smf.logit(formula, people().assign(ill=lambda t: (t.ill == "yes") * 1)).fit(disp=0)


def place(chart, x, y):
    return Spot(chart, float(chart.x.place(x)), float(chart.y.place(y)))


CASES = {
    "one feature": {"features": ("a",)},
    "boundary": {"holdout": 0.2},
    "curved": {"degree": 3, "cross": True, "penalty": "ridge", "lam": 0.1},
    "score": {"features": ("a", "b", "years"), "categories": ("years",), "penalty": "lasso"},
    "separated": {"frame": people().assign(ill=lambda t: np.where(t.a > t.b, "yes", "no"))},
    "rate": {"target": "visits", "loss": "poisson", "exposure": "years"},
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CASES)
def test_every_plot_and_export_works(script, case):
    study = opened(script, **CASES[case])
    assert script.run.outcome == ("separated" if case == "separated" else "converged")
    drawn = set()
    for key, plot in PLOTS.items():
        if chart := awaited(script, lambda study, plot=plot: plot.shown(study, 1.5)):
            drawn.add(key)
            assert all(
                np.isfinite(chart.places(each)).any() or not np.size(each.x)
                for each in chart.series
            )
    assert {"fit", "cost", "paths", "check", "prediction", "degrees"} <= drawn
    assert ({"surface", "bowl", "tangent"} <= drawn) == (case != "separated")
    assert ("roc" in drawn, "residuals" in drawn) == (case != "rate", case == "rate")
    moment = script.run.end()
    model = trained_model(moment)
    for suffix in FORMATS.keys() - ({".gif"} if case != "boundary" else set()):
        export_model(script.folder / f"m{suffix}", moment, model, unwatched)
    assert "nan" not in (script.folder / "m.html").read_text("utf-8").lower().split()
    answer, python = predict.answer_on_show(study), runpy.run_path(script.folder / "m.py")
    levels = model.design.levels
    row = {n: [levels[n][int(v)] if n in levels else v] for n, v in answer.case.values.items()}
    assert python["predict"](row) == pytest.approx([answer.case.prediction])
    script.do("save", script.folder / "s.descent")
    script.open(script.folder / "s.descent")
    assert trained_model(script.run.end()) == model


def test_effects_are_odds_ratios_and_changes_in_probability(script):
    study, fit = opened(script), logit()
    columns = effects_on_show(study).grid.columns
    shown = [float(columns[title][1]) for title in ("odds ratio", "95% from", "95% to")]
    assert_allclose(shown, np.exp([fit.params.a, *fit.conf_int().loc["a"]]), 1e-3)
    usual = people().assign(a=people().a.quantile(0.5, interpolation="nearest"))
    gain = 100 * (fit.predict(usual.assign(a=usual.a + 1)) - fit.predict(usual)).mean()
    (sentence,) = next(e.sentences for e in effects(study.drawn) if e.feature == "a")
    assert f"probability that ill is yes tends to be {gain:.3g} points higher" in str(sentence)
    commoner = people().ill.value_counts(normalize=True)
    guess = scores_on_show(study, study.drawn).rows[-1]
    assert (guess[0], float(guess[2])) == (f"always {commoner.idxmax()}", commoner.max())


def test_one_click_swaps_the_positive_level_and_more_levels_ask(script):
    study = opened(script)
    slopes = script.run.end().coefficients
    choose_positive(study)
    script.do("train")
    assert positive_levels(study) == (["no", "yes"], "no")
    assert_allclose(script.run.end().coefficients, -slopes, 1e-5)
    study = opened(script, frame=people().assign(ill=[*"pqrs"] * 50), train=False)
    assert "Which level of “ill”" in script.verdict
    choose_positive(study, "q")
    script.do("train")
    assert script.run.dataset.train.compressed.mean[-1] == pytest.approx(0.25)


def test_the_threshold_is_dragged_with_no_training_and_undone(script):
    study, plot = opened(script), PLOTS["threshold"]
    descent, chart = script.run.descent, awaited(script, lambda study: plot.draw(study, 1.0))
    plot.take_hold(study, place(chart, 0.5, 0))(place(chart, 0.8, 0))
    plot.let_go(study)
    assert script.run.descent is descent and study.matches(script.run)
    rows = awaited(script, validated_on_show).predicted
    expected = confusion_matrix(rows.y, rows.h >= 0.8)
    assert (decisions_on_show(study).counts(0.8) == expected).all()
    assert str(decisions_on_show(study).sentence(1.0)).endswith("It finds no “yes” row.")
    assert float(scores_on_show(study, study.drawn).rows[1][2]) == expected.trace() / 200
    model = trained_model(script.run.end())
    right = (logit().predict() >= 0.8) == (people().ill == "yes")
    assert (model.threshold, model.metrics.train["accuracy"]) == (0.8, right.mean())
    script.do("undo")
    assert script.run.settings.threshold == 0.5


@pytest.mark.parametrize("choices", [{}, {"degree": 2, "cross": True}, {"features": ("a",)}])
def test_a_drag_takes_the_boundary_to_the_pointer(script, choices):
    study, plot = opened(script, **choices), PLOTS["fit"]
    chart = plot.shown(study, 1.0)
    handles = chart.series[-1]
    move = plot.take_hold(study, Spot(chart, 0, 0, handles, 0))
    move(place(chart, 2.0, 0.5))
    script.settle()
    values = {"a": np.array([2.0]), "b": np.array([0.5])}
    X = study.hand.run.dataset.design.matrix(values)
    assert study.hand.fitted(X) == pytest.approx([0.5])


@pytest.mark.parametrize("case", ["one feature", "rate"])
def test_the_contours_are_those_of_the_real_j(script, case):
    opened(script, **CASES[case])
    plane, gaps = plane_of(script.run, (0, 1)), np.array([1e-7, 0.01, 0.3, 2.0])
    found = plane.gaps(rings_at(plane, gaps, np.ones(2)))
    assert_allclose(found / gaps[:, None], 1, 0.08)


def test_the_blank_sheet_takes_two_classes_and_ridge_settles_their_boundary(script):
    open_blank(script.session, classes=True)
    script.settle()
    study, plot = script.study, PLOTS["fit"]
    for y, x1, x2 in ((0, 2, 2), (0, 3, 1), (1, 7, 8), (1, 8, 6)):
        assert ("needs both classes" in script.verdict) == ((x1, x2) != (8, 6))
        study.look(point_class=y)
        plot.click_spot(study, place(plot.shown(study, 1.0), x1, x2))
        script.settle()
    script.do("train")
    assert "parts the classes perfectly" in script.verdict
    apply_fix(study)
    script.settle()
    assert script.run.outcome == "converged"
    chart = plot.shown(study, 1.0)
    positives = next(each for each in chart.series if each.mark is Mark.TRIANGLES)
    plot.take_hold(study, Spot(chart, 0, 0, positives, 0))(place(chart, 1, 4))
    plot.let_go(study)
    moved = [column.values[positives.rows[0]] for column in script.document.table.columns]
    assert moved == [1, 4, 1]


def test_a_level_that_settles_the_target_is_named(script):
    frame = people()
    frame["town"] = np.where((frame.ill == "yes") & (frame.c > 9), "east", "center")
    opened(script, features=("a", "town"), frame=frame)
    assert f"town=east settles the target in {(frame.town == 'east').sum()} of" in script.verdict
    exact = [*trained_model(script.run.end()).optimum.coefficients]
    assert exact == [pytest.approx(script.run.end().coefficients[1]), None]


def test_checks_that_do_not_apply_are_absent_and_a_missing_curve_is_mended(script):
    frame = people(600)
    random = np.random.default_rng(1).random(600)
    frame["ill"] = np.where(random < expit(0.4 * (frame.a - 4) ** 2 - 3), "yes", "no")
    opened(script, features=("a", "c"), frame=frame)
    found = awaited(script, checks.findings_on_show)
    assert not {"normality", "spread", "dispersion", "counts"} & found.keys()
    assert {key for key in found if found[key].warns} == {"curvature", "calibration"}
    assert "lowers the validated log loss" in str(awaited(script, checks.check_advice)[1].sentence)
    checks.check_advice(script.study)[1].act()
    script.settle()
    assert script.document.selection.power == (("a", 2),)
    assert not any(each.warns for each in awaited(script, checks.findings_on_show).values())


def test_improve_finds_the_missing_feature_and_compare_agrees(script):
    study = opened(script, features=("a",))
    awaited(script, models.status).act()
    assert awaited(script, models.findings_on_show).candidates[0].trial.selection.features == (
        "a",
        "b",
    )
    models.lines(study)[-1].use()
    script.settle()
    first, second = awaited(script, models.lines)
    assert f"log loss +{first.error - second.error:.3g} ±" in str(first.standing)


def test_the_path_of_lambda_is_in_log_loss(script):
    study = opened(script, penalty="ridge")
    path = awaited(script, lambda_path.path_on_show)
    assert path.validated.min() == pytest.approx(
        awaited(script, validated_on_show).scores["log_loss"], 1e-4
    )
    assert_allclose(path.theta(path.best), study.drawn.theta, 1e-5)


@pytest.mark.parametrize("exposure", [False, True])
def test_a_count_with_negative_predictions_is_offered_poisson(script, exposure):
    study = opened(script, "visits")
    study.look(check="counts")
    awaited(script, checks.check_advice)[1].act()
    script.settle()
    if exposure:
        next(e for g in column_menu(study, "years") for e in g if "exposure" in str(e.title)).act()
        script.do("train")
    frame = people()
    fit = smf.poisson("visits ~ a + b", frame, exposure=frame.years if exposure else None).fit(
        disp=0
    )
    model = trained_model(script.run.end())
    assert_allclose([model.intercept, *model.coefficients], fit.params, 1e-5)
    assert_allclose(model.optimum.std_errors, fit.bse, 1e-5)
    assert model.metrics.train["mae"] == pytest.approx(np.abs(frame.visits - fit.predict()).mean())
    # Without their exposure, the counts vary more than the model allows.
    assert awaited(script, checks.findings_on_show)["dispersion"].warns != exposure
    assert ("robust" in " ".join(map(str, awaited(script, effects_on_show).remarks))) != exposure


def test_the_plots_of_counts_have_pearson_residuals_and_no_negative_rate(script):
    study = opened(script, "visits", exposure="years")
    moment, frame = study.moment, people()
    fit = smf.glm("visits ~ a + b", frame, family=Poisson(), exposure=frame.years).fit()
    (points,) = (each for each in against_fitted(moment).series if each.rows is not None)
    assert_allclose(points.y, fit.resid_pearson[points.rows], atol=1e-5)
    assert min(np.min(each.y) for each in fit_chart(moment, "a").series) >= 0
    first = film(moment, lambda m: [fit_chart(m)], unwatched)[0].charts[0].y
    assert first.high < 6 * fit_chart(moment).y.high
