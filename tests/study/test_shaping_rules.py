"""What shaping does at its edges: gaps, domains, unseen categories, filters and refusals."""

import json
import math
import re

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from explorer.exports.documents.equations import latex_equation, plain_equation
from explorer.exports.files.model_file import model_json, read_model
from explorer.messages import UserError
from explorer.study.charts.fit import fit_chart
from explorer.study.checks import run_checks
from explorer.study.data.terms.categories import Fill
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.study.explain.coefficients import equation_at, theta_grid
from explorer.study.explain.scores import scores_grid
from explorer.study.predict.cases import interval_sentence, predict_case
from explorer.study.predict.file_prediction import predict_table
from explorer.study.predict.trained import trained_model
from tests.helpers import dataset_of, finished, series_named, table_of

TEXT = """x,k,day,y
1,a,2024-01-05 08:00,2
2,b,2024-02-05 09:00,5
,b,2024-02-06 10:00,4
4,,2024-02-07 11:00,9
9,b,2024-01-08 12:00,12
0,a,2024-02-09 13:00,1
3,b,2024-01-10 14:00,7
500,c,2024-03-11 15:00,30
,a,2024-01-12 16:00,6
"""


def shaped(features=("x",), **shape):
    return dataset_of(table_of(TEXT), "y", features, **shape)


def model_of(dataset):
    return trained_model(finished(dataset).end())


def told(source):
    return " ".join(map(str, source.notes))


def test_fills_are_learned_from_the_training_rows_alone():
    undated = table_of(re.sub(",day|,2024[^,]*", "", TEXT))
    dataset = dataset_of(undated, "y", ["x", "k"], fill=True, holdout=0.2, split="last")
    assert dataset.design.fills == {"x": Fill(2.5), "k": Fill("(blank)", "b")}
    assert dataset.holdout.rows.take(slice(None))[0].tolist() == [[500, 1, 0], [2.5, 0, 0]]
    assert "“x” (2, set to 2.5)" in told(dataset)
    assert "counts as the commonest: line 9" in told(dataset)


@pytest.mark.parametrize("fill", [False, True])
def test_an_unseen_month_or_category_needs_filling_to_be_predicted(fill):
    shape = {"calendar": {"day": "month"}, "exclude_lines": [9, 10], "fill": fill}
    model = model_of(shaped(["k"], **shape))
    new = table_of("k,day\nb,2024-02-01\nb,2024-07-01\nz,2024-02-01\n")
    made = predict_table(model, new)
    assert "“day” holds categories unseen in training: Jul." in told(made)
    assert "“k” holds categories unseen in training: z." in told(made)
    assert_allclose(made.values[1:], made.values[0] if fill else np.nan)


def test_a_value_outside_a_domain_is_counted_and_never_predicted_from():
    dataset = shaped(transform={"x": "log"})
    assert "1 row was left out for its “x”, as a logarithm needs a value above 0" in told(dataset)
    model = model_of(dataset)
    made = predict_table(model, table_of("x\n2\n-1\n0\n"))
    assert np.isnan(made.values).tolist() == [False, True, True]
    assert "2 rows have no prediction for their “x”" in told(made)
    with pytest.raises(UserError, match="above 0"):
        predict_case(model, {"x": 0.0})


def test_a_logged_target_is_read_in_its_own_units_and_as_percentages():
    rows = "".join(f"{n},{n % 3 + 1},{100 * 1.05**n * (n % 3 + 1) ** 2!r}\n" for n in range(9))
    table = table_of("t,s,y\n" + rows)
    moment = finished(dataset_of(table, transform={"y": "log", "s": "log"})).end()
    assert [row[-1] for row in theta_grid(moment).rows] == ["", "+5% per unit", "+2.01% per +1%"]
    model = trained_model(moment)
    case = predict_case(model, {"t": 2.0, "s": 1.0})
    assert case.prediction == pytest.approx(110.25)
    assert "is a median" in str(interval_sentence(model, case))
    assert plain_equation(model).startswith("log(y) = 4.605")
    assert latex_equation(model).startswith(r"\ln(\text{y}) = 4.605")
    grid = scores_grid(model.metrics, model.design, model.target, model.training.outcome)
    assert grid.header[1:] == ("R² as fitted", "RMSE as fitted", "RMSE (y)", "MAE (y)")


def test_an_inverse_interval_that_reaches_zero_has_no_upper_end():
    low, high = TRANSFORMS["inverse"].back_interval(np.array([0.5, -1]), np.array([2.0, 4]))
    assert (low.tolist(), high.tolist()) == ([0.5, 0.25], [2, math.inf])


@pytest.mark.parametrize(
    ("test", "lines"),
    [
        (("k", "=", " B"), [3, 4, 6, 8]),
        (("k", "!=", "b"), [2, 5, 7, 9, 10]),
        (("x", "<=", "2,0"), [2, 3, 7]),
        (("day", "<=", "2024-01-08"), [2, 6]),
        (("day", ">=", "2024-02-07 11:00"), [5, 7, 9]),
    ],
)
def test_a_filter_keeps_the_rows_that_pass(test, lines):
    dataset = shaped(["day"], where=[test])
    assert dataset.table.lines[~dataset.left_out].tolist() == lines


@pytest.mark.parametrize(
    ("shape", "refusal"),
    [
        ({"transform": {"k": "log"}}, "“k” is not a column of numbers"),
        ({"transform": {"x": "exp"}}, "one of: log, sqrt, inverse"),
        ({"transform": ["x=log", "x=sqrt"]}, "two different values"),
        ({"power": {"day": 2}}, "“day” is not a feature, so --power"),
        ({"power": {"x": 11}}, "from 1 to 10"),
        ({"power": {"x": 2}, "categories": ["x"]}, "have no powers"),
        ({"interact": ("x", "1")}, "with itself"),
        ({"interact": ("x", "y")}, "“y” is not a feature"),
        ({"calendar": {"x": "month"}}, "not a column of dates"),
        ({"baseline": {"k": "z"}}, "no category “z”"),
        ({"baseline": {"x": "1"}}, "has no categories"),
        ({"calendar": {"day": "month"}, "baseline": {"day": "July"}}, "It has: Jan, Feb, Mar"),
        ({"where": ("k", "<", "b")}, "compare it with = or !="),
        ({"where": ("x", "~", "1")}, "A filter is a column"),
        ({"where": ("x", ">", "100")}, "1 is left. 1 of 9 rows passes the filter"),
        ({"exclude_lines": [1, 3, 99]}, "no row of the table: 1, 99"),
    ],
)
def test_shaping_that_does_not_fit_is_refused_with_its_cause(shape, refusal):
    with pytest.raises(UserError, match=refusal):
        shaped(["x", "k"], **shape)


def test_a_baseline_may_hold_an_equals_sign():
    table = table_of("income,y\n<=50K,1\n>50K,2\n<20K,4\n")
    assert (
        dataset_of(table, "y", ["income"], baseline=["income=<=50K"]).terms[0].baseline == "<=50K"
    )


def test_a_calendar_needs_no_feature(trained, tmp_path):
    (tmp_path / "t.csv").write_text(TEXT)
    model = trained(tmp_path / "t.csv", "--features", "--calendar", "day=month")
    assert_allclose(model["coefficients"], [4.75 - 6.75, 30 - 6.75], 1e-6)


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved["spans"].clear(),
        lambda saved: saved["fills"]["k"].update(unseen="z"),
        lambda saved: saved["fills"]["x"].update(gap="z"),
        lambda saved: saved["terms"][-1]["factors"][0].update(column="other"),
    ],
)
def test_a_damaged_shape_is_refused(damage, tmp_path):
    dataset = shaped(["x", "k"], fill=True, transform={"x": "sqrt"}, interact=("x", "k"))
    saved = json.loads(model_json(trained_model(finished(dataset, epochs=1).end())))
    damage(saved)
    (tmp_path / "m.json").write_text(json.dumps(saved))
    with pytest.raises(UserError, match="is damaged"):
        read_model(tmp_path / "m.json")


def test_a_long_equation_shows_its_shaped_terms_first():
    moment = finished(shaped(["k", "day", "x"], transform={"x": "sqrt"}), epochs=1).end()
    assert equation_at(moment, 30).endswith("·sqrt(x) + …")


def test_an_effect_under_an_interaction_is_a_line_for_each_category():
    rows = "".join(
        f"{n + 1},{'ab'[n % 2]},{3 + (1, 4)[n % 2] * math.log(n + 1)}\n" for n in range(9)
    )
    shape = {"transform": {"x": "log"}, "interact": ("x", "k")}
    dataset = dataset_of(table_of("x,k,y\n" + rows), "y", ["x", "k"], **shape)
    chart = fit_chart(finished(dataset).end(), "x")
    for level, slope in (("a", 1), ("b", 4)):
        line = series_named(chart, f"k={level}")
        assert_allclose(line.y, 3 + slope * np.log(line.x), 1e-5)
    points = series_named(chart, "training rows")
    assert_allclose(points.y, dataset.train.rows.y[points.rows], 1e-5)


@pytest.mark.parametrize("least", ["-0,5", "-5e-1"])
def test_a_filter_takes_a_negative_number_in_any_notation(trained, tmp_path, least):
    (tmp_path / "t.csv").write_text("x,y\n-1,2\n0,3\n1,5\n2,6\n")
    assert trained(tmp_path / "t.csv", "--where", "x", ">", least)["training"]["rows_used"] == 3


def test_an_excluded_row_is_drawn_at_the_leverage_that_it_would_have():
    x, y = np.random.default_rng(0).normal(size=(2, 20)).round(3)
    table = table_of("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    run = finished(dataset_of(table, exclude_lines=[5]), epochs=1)
    grey = series_named(run_checks(run)["influence"].chart(run), "excluded")
    influence = sm.OLS(y, sm.add_constant(x)).fit().get_influence()
    assert_allclose(grey.x, influence.hat_matrix_diag[3])
    assert_allclose(grey.y, influence.resid_studentized_external[3])
