"""Models side by side, and bias against variance, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import minmax_scale

from explorer.session.core import edits
from explorer.session.pages import PLOTS
from explorer.session.pages.bias_variance import degree_advice, degrees_on_show, learning_on_show
from explorer.session.pages.models import caution, comparison_on_show, lines
from explorer.study.data.changes import with_cells, with_name
from tests.session.test_choosing import awaited, curved, opened, rmse, standardized


def trained(script, **changes):
    script.set(**changes)
    script.do("train")


def unseen(X, y, model=None):
    return cross_val_predict(model or LinearRegression(), X, y, cv=LeaveOneOut())


def standing_of_first_run(script):
    found = awaited(script, comparison_on_show)
    return found.standings[found.in_order[0].model]


def test_y_and_log_y_are_compared_in_the_targets_own_units(script):
    frame = curved(300)
    X, y = frame.drop(columns="y"), frame.y.to_numpy()
    opened(script, frame, folds="loo")
    trained(script)
    trained(script, transform=(("y", "log"),))
    plain, logged = y - unseen(X, y), y - np.exp(unseen(X, np.log(y)))
    found = awaited(script, comparison_on_show)
    first, second = lines(script.study)
    fitted = np.exp(LinearRegression().fit(X, np.log(y)).predict(X))
    assert str(second.size) == f"3 terms, 300 rows, {rmse(y - fitted):.5g} in training"
    assert (first.error, second.error) == pytest.approx((rmse(plain), rmse(logged)))

    gap, draws = standing_of_first_run(script).difference, np.random.default_rng(0)
    resampled = [rmse(plain[d]) - rmse(logged[d]) for d in draws.integers(300, size=(4000, 300))]
    assert gap.value == pytest.approx(rmse(plain) - rmse(logged))
    assert gap.margin == pytest.approx(1.96 * np.std(resampled), rel=0.06)
    assert "clearly the best" in str(found.sentence()) and "optimistic" in str(
        caution(script.study)
    )


def test_models_on_different_rows_are_compared_on_those_that_they_share(script):
    frame = curved()
    opened(script, frame, folds="loo")
    trained(script)
    script.set(where=(("a", "<", "4"),))
    kept, X = frame.a < 4, frame.drop(columns="y")
    whole, part = (
        (frame.y - unseen(X, frame.y))[kept],
        frame.y[kept] - unseen(X[kept], frame.y[kept]),
    )
    gap = standing_of_first_run(script).difference
    assert (gap.value, gap.rows) == (pytest.approx(rmse(whole) - rmse(part)), kept.sum())
    assert f"on {kept.sum()} shared rows" in str(lines(script.study)[0].standing)


def move_a_point(script):
    script.study.edit(edits.use_table, with_cells(script.document.table, 0, {"y": 0.0}))


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda script: script.study.edit(edits.set_target, "b"), "it predicts “y”"),
        (lambda script: script.set(where=(("a", ">", "3"),)), "too few rows"),
        (lambda script: script.set(split="last"), "forward in time"),
        (move_a_point, "other points"),
    ],
)
def test_what_cannot_be_compared_is_marked(script, change, why):
    opened(script, curved())
    trained(script, where=(("a", "<", "3.2"),))
    change(script)
    script.settle()
    standing = standing_of_first_run(script)
    assert standing.difference is None and why in str(standing.objection)


def test_another_name_for_a_column_is_the_same_model(script):
    opened(script, curved(), features=("a",))
    trained(script)
    script.study.edit(edits.use_table, with_name(script.document.table, "b", "c"))
    script.settle()
    gap = standing_of_first_run(script).difference
    assert gap.value == 0 and not gap.clear


def test_runs_of_one_model_are_one_entry_and_any_is_restored(script):
    opened(script, curved())
    trained(script, penalty="lasso", lam=50.0)
    first = script.document
    trained(script, penalty="none")
    trained(script, scaling="zscore", seed=5)
    found = awaited(script, lines)
    lasso = Lasso(50 / 80).fit(minmax_scale(curved().drop(columns="y")), curved().y)
    assert [(line.title, line.description, int(str(line.size)[0])) for line in found] == [
        ("Run 1", "a, b, noise, lasso λ 50", np.count_nonzero(lasso.coef_)),
        ("Run 3", "a, b, noise", 3),
    ]
    found[0].use()
    assert script.document.settings == first.settings and script.run.number == 1
    assert "Run 3 is clearly better" in str(awaited(script, comparison_on_show).sentence())


def test_the_held_out_rows_sway_nothing(script):
    def figures(frame):
        script.answers.append("discard")
        opened(script, frame, holdout=0.25, split="last", penalty="ridge")
        trained(script)
        script.set(features=("a",))
        charts = []
        for key in ("validation curve", "degrees", "learning", "differences"):
            chart = awaited(script, lambda study, key=key: PLOTS[key].draw(study, 1.0))
            charts.append([np.ravel([each.x, each.y]).tolist() for each in chart.series])
        return charts, [(line.size, line.error) for line in lines(script.study)]

    frame = curved()
    spoiled = frame.copy()
    spoiled.iloc[60:] *= -100
    assert figures(frame) == figures(spoiled)


def parabola(rows, noise=0.3):
    random = np.random.default_rng(1)
    x = random.uniform(-2, 2, rows)
    return pd.DataFrame({"x": x, "y": x**2 + random.normal(0, noise, rows)})


@pytest.mark.parametrize("settings", [{}, {"penalty": "ridge", "lam": 2.0}])
def test_the_error_at_each_degree_is_scikit_learns(script, settings):
    frame = parabola(40)
    opened(script, frame, folds="loo", scaling="zscore", **settings)
    found, model = awaited(script, degrees_on_show), Ridge(2) if settings else LinearRegression()
    for degree in (1, 2, 5, 10):
        X = standardized(frame.assign(**{f"x{k}": frame.x**k for k in range(2, degree + 1)}))
        expected = [
            rmse(frame.y - h) for h in (model.fit(X, frame.y).predict(X), unseen(X, frame.y, model))
        ]
        assert [found.training[degree - 1], found.validated[degree - 1]] == pytest.approx(expected)


@pytest.mark.parametrize(("degree", "start"), [(1, "Bias: "), (10, "Variance: ")])
def test_the_sentence_names_bias_or_variance_and_its_button_mends_it(script, degree, start):
    opened(script, parabola(16), degree=degree)
    offer = awaited(script, degree_advice)
    assert str(offer.sentence).startswith(start)
    offer.act()
    script.settle()
    assert script.document.selection.degree == 2
    assert awaited(script, degree_advice).act is None


def test_categories_have_no_higher_degree(script):
    opened(script, curved().assign(a=["p", "q"] * 40), features=("a",))
    assert "No higher degree" in str(awaited(script, degrees_on_show).sentence())


@pytest.mark.parametrize(
    ("frame", "degree", "words"),
    [
        (parabola(500), 1, "bias or noise"),
        (parabola(20), 8, "Variance"),
        (parabola(30, 0), 2, "exactly"),
    ],
)
def test_the_learning_curve_ends_at_the_validated_error(script, frame, degree, words):
    opened(script, frame, degree=degree)
    found = awaited(script, learning_on_show)
    assert words in str(found.sentence())
    expected = awaited(script, degrees_on_show).validated[degree - 1]
    assert found.validated[-1] == pytest.approx(expected, abs=1e-9)


def test_a_model_is_described_as_its_equation_and_its_settings_are(script):
    opened(script, curved())
    trained(script)
    trained(script, interact=(("a", "b"),), holdout=0.2)
    described = awaited(script, lines)[1].description
    assert described == "a, b, noise, a × b, hold-out 20%"
