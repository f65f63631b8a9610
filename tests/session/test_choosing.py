"""Choosing a model in an open study, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, TimeSeriesSplit, cross_val_predict

from explorer.session import validating
from explorer.session.validating import scores_on_show, validated_on_show, validation_offer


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
    assert scores_on_show(study, study.drawn).rows[1][1] == "…"
    script.settle()
    h = cross_val_predict(LinearRegression(), frame.iloc[:, :3], np.log(frame.y), cv=LeaveOneOut())
    shown = [float(cell) for cell in scores_on_show(study, study.drawn).rows[1][2:4]]
    assert shown == pytest.approx([rmse(np.log(frame.y) - h), rmse(frame.y - np.exp(h))], rel=1e-4)


def test_a_setting_of_the_descent_alone_validates_nothing_anew(script):
    opened(script, curved())
    first = awaited(script, validated_on_show)
    script.set(alpha=0.01, scaling="zscore")
    assert first.folds == 10 and validated_on_show(script.study) is first


def test_a_huge_table_waits_to_be_asked(script, monkeypatch):
    monkeypatch.setattr(validating, "MOST_ROWS_UNASKED", 79)
    study = opened(script, curved())
    assert awaited(script, validated_on_show) is None
    validation_offer(study).act()
    assert awaited(script, validated_on_show) and validation_offer(study) is None


def test_a_cancelled_validation_can_be_asked_for_again(script):
    study = opened(script, curved())
    validated_on_show(study)
    study.jobs.watched.cancel()
    assert "cancelled" in str(awaited(script, validation_offer).sentence)
    validation_offer(study).act()
    assert awaited(script, validated_on_show)


@pytest.mark.parametrize(
    "clock", [{"when": pd.date_range("2020-01-01", periods=80)}, {"Ano": range(1940, 2020)}]
)
def test_a_time_series_is_offered_forward_validation(script, clock):
    frame = pd.DataFrame(clock).join(curved())
    study = opened(script, frame)
    validation_offer(study).act()
    script.settle()
    assert validation_offer(study) is None
    X = script.run.dataset.train.rows.take(slice(None))[0]
    errors = [
        frame.y[test] - LinearRegression().fit(X[train], frame.y[train]).predict(X[test])
        for train, test in TimeSeriesSplit(10).split(X)
    ]
    found = awaited(script, validated_on_show)
    assert found.own.rmse == pytest.approx(rmse(np.concatenate(errors)))


@pytest.mark.parametrize(
    "clock",
    [
        {"when": pd.date_range("2020-01-01", periods=80)[::-1]},
        {"year": np.repeat([2007, 2008], 40)},
        {"weight": range(80)},
    ],
)
def test_rows_that_are_not_in_order_of_time_get_no_such_offer(script, clock):
    assert validation_offer(opened(script, pd.DataFrame(clock).join(curved()))) is None
