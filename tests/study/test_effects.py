import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from explorer.messages import format_number
from explorer.study.explain.effects import effects
from tests.helpers import dataset_of, finished, table_of


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    a, b = random.integers(1, 61, 400), random.integers(0, 11, 400)
    kind, day = random.choice(["p", "q"], 400), pd.date_range("2020-01-01", periods=400, freq="3D")
    y = 50 + a + 0.02 * a**2 - 0.1 * a * b + 9 * (kind == "q") + 7 * (day.month == 3)
    noise = random.normal(size=(2, 400))
    return pd.DataFrame(
        {"a": a, "b": b, "kind": kind, "day": day, "idle": noise[0], "y": y + noise[1]}
    )


def said(frame, features, settings=None, **shape):
    dataset = dataset_of(table_of(frame.to_csv(index=False)), "y", features, **shape)
    run = finished(dataset, **{"momentum": "auto"} | (settings or {}))
    return {each.feature: [*map(str, each.sentences)] for each in effects(run.end())}


def claim(frame, formula, contrast, percent=False, errors="HC3"):
    """The end of a sentence, from statsmodels' own test of this contrast.

    Most of these models lack a term, so their errors are uneven and the intervals robust.
    """
    fit = smf.ols(formula, frame).fit(cov_type=errors, use_t=True)
    test = fit.t_test([[contrast.get(name, 0) for name in fit.params.index]])
    figures = np.append(test.effect, test.conf_int())
    figures = 100 * np.expm1(figures) if percent else figures
    size, *ends = np.abs(figures)
    size, low, high = (format_number(v, 3) + "%" * percent for v in (size, *sorted(ends)))
    way = "higher" if figures[0] > 0 else "lower"
    return f"y tends to be {size} {way} (95% interval: {low} to {high})."


def test_a_number_takes_a_round_step_and_a_category_its_baseline(frame):
    found, model = said(frame, ["idle", "kind", "a"]), "y ~ a + kind + idle"
    assert [*found] == ["a", "kind", "idle"]
    assert found["a"] == [f"Where a is 10 higher, {claim(frame, model, {'a': 10})}"]
    assert found["kind"] == [
        f"Where kind is q rather than p, {claim(frame, model, {'kind[T.q]': 1})}"
    ]
    assert "no clear difference" in found["idle"][0]


def test_logs_are_read_as_percentages(frame):
    found = said(frame, ["a", "b"], transform=(("a", "log"), ("y", "log")))
    model = "np.log(y) ~ np.log(a) + b"
    tenth = claim(frame, model, {"np.log(a)": np.log(1.1)}, percent=True)
    assert found["a"] == [f"Where a is 10% higher, {tenth}"]
    assert found["b"] == [f"Where b is 1 higher, {claim(frame, model, {'b': 1}, percent=True)}"]


def test_a_curve_is_read_over_two_stretches(frame):
    low, middle, high = np.quantile(frame.a, [0.1, 0.5, 0.9], method="nearest")
    assert said(frame, ["a"], power=(("a", 2),))["a"] == [
        f"Where a is {v} rather than {u}, "
        + claim(frame, "y ~ a + I(a ** 2)", {"a": v - u, "I(a ** 2)": v**2 - u**2})
        for u, v in ((low, middle), (middle, high))
    ]


def test_an_interaction_is_read_at_each_end_of_the_other_feature(frame):
    assert said(frame, ["a", "b"], interact=(("a", "b"),))["a"] == [
        f"Where a is 10 higher (with b = {b}), "
        + claim(frame, "y ~ a * b", {"a": 10, "a:b": 10 * b}, errors="nonrobust")
        for b in np.quantile(frame.b, [0.1, 0.9], method="nearest")
    ]


def test_a_month_is_read_apart_from_the_trend(frame):
    found = said(frame, ["a", "day"], calendar=(("day", "month"),))["day"]
    dated = frame.assign(days=np.arange(400) * 3, month=frame.day.dt.month)
    march = claim(dated, "y ~ a + days + C(month)", {"C(month)[T.3]": 1})
    assert found[1] == f"Where the month of day is Mar rather than Jan, {march}"
    fit = smf.ols("y ~ a + days + C(month)", dated).fit(cov_type="HC3", use_t=True)
    low, high = 365.25 * fit.conf_int().loc["days"]
    (trend,) = (each for each in found if each.startswith("Where day is a year later"))
    assert f"{format_number(low, 3)} to +{format_number(high, 3)}" in trend


def test_an_inverse_target_keeps_the_direction_of_the_target_itself(frame):
    assert "higher (95%" in said(frame, ["a"], transform=(("y", "inverse"),))["a"][0]


def test_a_penalty_or_an_unfinished_run_has_no_intervals(frame):
    lasso = said(frame, ["a", "idle"], {"penalty": "lasso", "lam": 200.0, "momentum": 0})
    assert lasso["idle"] == ["The penalty leaves idle out of the model."]
    assert lasso["a"][0].endswith("higher.")
    assert said(frame, ["a"], {"epochs": 3})["a"][0].endswith("higher.")


def test_features_that_repeat_each_other_get_no_figure(frame):
    found = said(frame.assign(twice=2 * frame.a), ["a", "twice", "b"])
    assert ["cannot tell" in found[name][0] for name in ("a", "twice", "b")] == [True, True, False]


def test_the_cells_units_are_kept(frame):
    marked = frame.assign(y=frame.y.round(2).astype(str) + " kg", b=frame.b.astype(str) + "%")
    assert said(marked, ["a", "b"])["b"][0].startswith(
        "Where b is 1 percentage point higher, y tends to be 3.31\u00a0kg lower"
    )
