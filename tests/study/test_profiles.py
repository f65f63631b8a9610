from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from explorer.study.charts.profile import profile_chart
from explorer.study.predict.cases import fields, predict_case
from explorer.study.predict.trained import model_on_show
from tests.helpers import dataset_of, finished, table_of


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(1)
    share = np.append([0, 1], random.random(58))
    flag = (random.random(60) < 0.7) * 1
    day = pd.bdate_range("2024-01-01", periods=60)
    y = np.exp(share + flag * share + random.normal(size=60) / 9)
    return pd.DataFrame({"share": share, "flag": flag, "coded": 2 - flag, "day": day, "y": y})


def model_of(frame, features, **shape):
    dataset = dataset_of(table_of(frame.to_csv(index=False)), "y", features, **shape)
    return model_on_show(finished(dataset).end())


def test_only_a_column_of_two_values_starts_at_its_commoner_one(frame):
    model = model_of(frame, ["share", "flag", "coded"])
    assert [field.example for field in fields(model)] == [f"{frame.share.mean():.3g}", "1", "1"]
    assert [field.nearest(0.4321) for field in fields(model)] == ["0.43", "0", "1"]
    released = replace(model, ranges=replace(model.ranges, deviation=None))
    assert fields(released)[1].example == "1"


def test_a_date_never_lands_on_a_weekday_that_training_lacked(frame):
    (field,) = fields(model_of(frame, ["day"], calendar=(("day", "weekday"),)))
    saturday, sunday = map(field.parse, ("2024-01-06", "2024-01-07"))
    assert [field.nearest(saturday), field.nearest(sunday)] == ["2024-01-05", "2024-01-08"]
    assert pd.Timestamp(field.example).weekday() < 5


def test_a_profile_and_its_band_are_in_the_targets_own_units(frame):
    shape = {"transform": (("y", "log"),), "interact": (("share", "flag"),)}
    model = model_of(frame, ["share", "flag"], **shape)
    case = predict_case(model, {"share": 0.5, "flag": 1.0})
    band, _guide, curve, _handle = profile_chart(
        model, case, fields(model), fields(model)[0], [1, 9], 1
    ).series
    fit = smf.ols("np.log(y) ~ share * flag", frame).fit()
    oracle = np.exp(fit.get_prediction(pd.DataFrame({"share": curve.x, "flag": 1})).summary_frame())
    assert_allclose(curve.y, oracle["mean"], rtol=1e-6)
    assert_allclose(band.y, np.append(oracle.obs_ci_lower, oracle.obs_ci_upper[::-1]), rtol=1e-6)
