"""Choosing a model in an open study, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import LeaveOneOut, TimeSeriesSplit, cross_val_predict

from explorer.session.pages import PLOTS, effects, lambda_path
from explorer.session.pages.effects import scores_on_show, validated_on_show, validation_advice
from explorer.session.pages.lambda_path import path_on_show
from explorer.study.charts.chart import Mark, Spot
from explorer.study.explain.verdict import judge
from tests.helpers import csv_text, dataset_of, finished, noisy_line, table_of


def curved(rows=80, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(1, 5, (rows, 3)), columns=["a", "b", "noise"])
    return frame.assign(y=np.exp(0.6 * frame.a + 0.2 * frame.b + random.normal(0, 0.1, rows)))


def opened(script, frame, **settings):
    frame.to_csv(path := script.folder / "table.csv", index=False)
    script.open(path)
    script.set(**settings)
    return script.study


def awaited(script, ask):
    ask(script.study)
    script.settle()
    return ask(script.study)


def rmse(errors):
    return float(np.sqrt(np.mean(np.square(errors))))


def test_the_model_on_show_is_validated_in_the_targets_own_units(script):
    frame = curved()
    study = opened(script, frame, folds="loo", transform=(("y", "log"),))
    assert len(scores_on_show(study, study.drawn).rows) == 1  # the starting θ has none
    script.do("train")
    awaited(script, validated_on_show)
    h = cross_val_predict(LinearRegression(), frame.iloc[:, :3], np.log(frame.y), cv=LeaveOneOut())
    shown = [float(cell) for cell in scores_on_show(study, study.drawn).rows[1][2:4]]
    assert shown == pytest.approx([rmse(np.log(frame.y) - h), rmse(frame.y - np.exp(h))], rel=1e-4)


def test_a_setting_of_the_descent_alone_validates_nothing_anew(script):
    opened(script, curved())
    first = awaited(script, validated_on_show)
    script.set(alpha=0.01, scaling="zscore")
    assert first.scores["folds"] == 10 and validated_on_show(script.study) is first


def test_a_huge_table_waits_to_be_asked(script, monkeypatch):
    monkeypatch.setattr(effects, "MOST_ROWS_UNASKED", 79)
    study = opened(script, curved())
    assert awaited(script, validated_on_show) is None
    validation_advice(study).act()
    assert awaited(script, validated_on_show) and validation_advice(study) is None


def test_a_cancelled_validation_can_be_asked_for_again(script):
    study = opened(script, curved())
    validated_on_show(study)
    study.jobs.watched.cancel()
    assert "cancelled" in str(awaited(script, validation_advice).sentence)
    validation_advice(study).act()
    assert awaited(script, validated_on_show)


@pytest.mark.parametrize(
    "clock", [{"when": pd.date_range("2020-01-01", periods=80)}, {"Ano": range(1940, 2020)}]
)
@pytest.mark.parametrize("way", [1, -1], ids=["oldest first", "newest first"])
def test_a_time_series_is_offered_forward_validation(script, clock, way):
    frame = pd.DataFrame(clock).join(curved())
    study = opened(script, frame[::way], target="y", features=("a", "b"))
    validation_advice(study).act()
    script.settle()
    assert validation_advice(study) is None
    X = frame[["a", "b"]].to_numpy()
    errors = [
        frame.y[test] - LinearRegression().fit(X[train], frame.y[train]).predict(X[test])
        for train, test in TimeSeriesSplit(10).split(X)
    ]
    found = awaited(script, validated_on_show)
    assert found.rmse == pytest.approx(rmse(np.concatenate(errors)))


@pytest.mark.parametrize(
    "clock",
    [
        {"when": pd.date_range("2020-01-01", periods=80)[np.arange(80) * 37 % 80]},
        {"year": np.repeat([2007, 2008], 40)},
        {"weight": range(80)},
    ],
)
def test_rows_that_are_not_in_order_of_time_get_no_such_offer(script, clock):
    assert validation_advice(opened(script, pd.DataFrame(clock).join(curved()))) is None


def held_at(script, place, frame, penalty, **settings):
    study = opened(script, frame, penalty=penalty, scaling="zscore", **settings)
    awaited(script, path_on_show)
    lambda_path.hold_lam(study, place)
    return study.view.lam_in_hand


def drawn(script, key, mark):
    return [each for each in PLOTS[key].draw(script.study, 1.0).series if each.mark is mark]


def standardized(frame):
    X = frame.drop(columns="y")
    return ((X - X.mean()) / X.std(ddof=0)).to_numpy()


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_the_plots_show_scikit_learns_answer_at_the_lambda_in_hand(script, penalty):
    frame = curved(40)
    lam = held_at(script, 45 if penalty == "ridge" else 15, frame, penalty, folds="loo")
    model = Ridge(lam) if penalty == "ridge" else Lasso(lam / 40, tol=1e-12)
    X = standardized(frame)
    heads = [each.y[0] for each in drawn(script, "coefficient paths", Mark.BADGE)]
    assert heads == pytest.approx(model.fit(X, frame.y).coef_, abs=1e-8)
    (points,) = drawn(script, "exact fit", Mark.POINTS)
    assert points.y == pytest.approx(model.predict(X)[points.rows])
    (head,) = drawn(script, "validation curve", Mark.DOT)
    unseen = cross_val_predict(model, X, frame.y, cv=LeaveOneOut())
    assert head.y == pytest.approx([rmse(frame.y - unseen)])


@pytest.mark.parametrize(("penalty", "power", "place"), [("ridge", 2, 45), ("lasso", 1, 15)])
def test_the_budget_touches_the_ellipse_at_the_answer_and_nowhere_crosses_it(
    script, penalty, power, place
):
    frame = curved().assign(b=lambda table: table.b + table.a / 2)
    lam = held_at(script, place, frame, penalty)
    X, theta = standardized(frame), path_on_show(script.study).theta(lam)
    (budget,), (ellipse,) = (drawn(script, "constraint", mark) for mark in (Mark.AREA, Mark.LINE))
    (dot,) = drawn(script, "constraint", Mark.DOT)
    pair = [index + 1 for index in path_on_show(script.study).ranking[:2]]

    def error(across, up):
        moved = theta.copy()
        moved[pair] = across, up
        return rmse(frame.y - moved[0] - X @ moved[1:])

    least, spent = error(dot.x[0], dot.y[0]), (np.abs([dot.x, dot.y]) ** power).sum()
    assert (np.abs([budget.x, budget.y]) ** power).sum(axis=0) == pytest.approx(spent)
    assert [*map(error, ellipse.x, ellipse.y)] == pytest.approx([least] * len(ellipse.x))
    assert least - 1e-12 <= min(map(error, budget.x, budget.y)) < 1.01 * least


def test_a_drag_along_the_curve_is_one_step_of_undo(script):
    study, plot = opened(script, curved(), penalty="lasso"), PLOTS["validation curve"]
    before, lams = script.document, awaited(script, path_on_show).lams
    chart = plot.draw(study, 1.0)
    move = plot.take_hold(study, Spot(chart, 0.2, 0.5))
    for across in (0.3, 0.6, 1.0):
        move(Spot(chart, across, 0.5))
    plot.let_go(study)
    assert script.document.settings.lam == lams[0] and study.view.lam_in_hand is None
    assert "Terms kept: 0 of 3" in str(lambda_path.penalty_sentence(study))
    study.undo()
    assert script.document == before


def test_a_penalty_that_the_descent_cannot_take_has_a_way_out(script):
    study = opened(script, curved(), method="sgd")
    lambda_path.choose_penalty(study, "lasso")
    lambda_path.penalty_advice(study).act()
    script.do("train")
    assert "exact lasso answer" in script.verdict


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize(
    "frame",
    [
        curved()[["a", "y"]],
        curved().assign(b=lambda table: table.a, noise=1.0),
        curved().assign(y=3.0),
        curved(3),
        curved() * 1e100,
    ],
    ids=["one term", "repeated and constant terms", "constant target", "three rows", "huge"],
)
def test_awkward_tables_draw_at_both_ends_of_the_slider(script, frame, penalty):
    study = opened(script, frame, target="y", features=(*frame.columns[:-1],), penalty=penalty)
    for place in (0, len(awaited(script, path_on_show).lams) - 1):
        lambda_path.hold_lam(study, place)
        for key in ("coefficient paths", "validation curve", "exact fit", "constraint"):
            chart = PLOTS[key].draw(study, 0.8)
            assert chart.x.low < chart.x.high and chart.y.low < chart.y.high
            assert all(np.isfinite([each.x, each.y]).all() for each in chart.series)


@pytest.mark.parametrize("rows", [30, 600])
def test_only_an_overfitted_model_is_offered_lasso_which_then_helps(script, rows):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(rows, 15))).add_prefix("x")
    opened(script, noise.join(curved(rows)))
    before, offer = awaited(script, validated_on_show).rmse, awaited(script, validation_advice)
    assert (offer is not None) == (rows == 30)
    if offer:
        offer.act()
        script.settle()
        assert "exact lasso answer" in script.verdict
        assert awaited(script, validated_on_show).rmse < before


@pytest.mark.parametrize("typo", [False, True])
def test_a_row_that_makes_much_of_the_validated_error_is_named(script, typo):
    frame = curved().assign(y=lambda table: np.log(table.y))
    frame.loc[7, "y"] *= 10 if typo else 1
    study = opened(script, frame, folds="loo")
    awaited(script, validated_on_show)
    offer = awaited(script, validation_advice)
    assert (offer is not None) == typo
    if offer:
        h = cross_val_predict(LinearRegression(), frame.iloc[:, :3], frame.y, cv=LeaveOneOut())
        percent = int(100 * (frame.y - h)[7] ** 2 / ((frame.y - h) ** 2).sum())
        assert f"Line 9 alone makes {percent}%" in str(offer.sentence)
        offer.act()
        assert study.view.selected_rows == {7}


@pytest.mark.parametrize("since", [{"holdout": 0.1}, {"exclude_lines": (5,)}, {"fill": True}])
def test_a_remedy_keeps_the_rows_that_were_chosen_since_its_run(script, since):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 15))).add_prefix("x")
    study = opened(script, noise.join(curved(30)))
    script.do("train")
    script.set(**since)
    chosen = study.document.selection
    awaited(script, validated_on_show)
    awaited(script, validation_advice).act()
    script.settle()
    assert "exact lasso answer" in script.verdict
    assert study.drawn.run.dataset.selection == chosen


def test_where_terms_repeat_the_verdict_gives_both_counts_of_those_kept():
    X, y = noisy_line(60, 2)
    dataset = dataset_of(table_of(csv_text(np.c_[X, X[:, 0]], y)))
    run = finished(dataset, penalty="lasso", lam=0.01, start="zeros", scaling="zscore")
    assert "Terms kept: 3 of 3. Without repeats: 2." in str(judge(run.end()).sentence)
