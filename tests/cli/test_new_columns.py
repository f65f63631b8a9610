"""Formulas, pooled categories and the next dates, from the command line and from Python."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import explorer


def rows_of(result):
    assert result.returncode == 0, result.stderr
    return [*csv.reader(io.StringIO(result.stdout))][1:]


@pytest.fixture
def shops():
    towns = ["a"] * 6 + ["b"] * 5 + ["c", "c", "d"]
    area = np.arange(1.0, 15) ** 2 % 17 + 1
    return pd.DataFrame({"town": towns, "area": area, "y": np.arange(14.0) ** 1.5 + 3})


def test_rare_categories_become_one_which_takes_the_unseen_and_no_gap(shops):
    model = explorer.train(shops, "y", "town", pool={"town": 5})
    assert [*model.coefficients.index] == ["town=b", "town=(other)"]
    with pytest.warns(UserWarning, match="pooled: c, z"):
        made = model.predict(pd.DataFrame({"town": ["a", "c", "z", None]}))
    rare = shops.y[11:].mean()
    assert_allclose(made, [shops.y[:6].mean(), rare, rare, np.nan], 1e-4)


def test_a_feature_computed_from_the_target_is_no_default_and_is_named_if_chosen(shops):
    new = {"per": "y / area", "twice": "2 * per", "root": "sqrt(area)"}
    assert explorer.train(shops[["area", "y"]], column=new).to_dict()["features"] == [
        "area",
        "root",
    ]
    with pytest.warns(UserWarning, match="“twice” gives the target away"):
        explorer.train(shops, "y", ["twice", "area"], column=new)
    per = explorer.train(shops[["area", "y"]], "per", column=new, degree=2)
    assert per.to_dict()["features"] == ["area", "root"]


@pytest.mark.parametrize(
    "dates",
    [
        pd.date_range("2020-01-01", periods=40, freq=step)
        for step in ("MS", "ME", "QE", "YS", "W", "28D", "D", "B", "6h")
    ],
    ids=lambda dates: dates.freqstr,
)
def test_the_next_dates_keep_the_step_of_the_series(dates, cli, tmp_path):
    known = dates[:-10].delete(3)[::-1]
    pd.DataFrame({"when": known, "y": 2 * known.to_julian_date()}).to_csv(
        tmp_path / "t.csv", index=False
    )
    assert cli("train", tmp_path / "t.csv", "--out", tmp_path / "m.json").returncode == 0
    rows = rows_of(cli("predict", tmp_path / "m.json", "--next", 10))
    assert [pd.Timestamp(row[0]) for row in rows] == [*dates[-10:]]
    assert_allclose([float(row[1]) for row in rows], 2 * dates[-10:].to_julian_date(), atol=1)


def test_only_a_model_of_one_date_goes_on_by_itself(cli, houses, tmp_path):
    cli("train", houses, "--out", model := tmp_path / "m.json")
    assert "This one needs: area, bedrooms" in cli("predict", model, "--next", 3).stderr
    assert len(rows_of(cli("predict", model, "--intervals", houses))) == 5
    for arguments in ([], [houses, "--next", 3]):
        assert "either a FILE" in cli("predict", model, *arguments).stderr


@pytest.mark.parametrize("formulas", [{"big": "are * 2"}, {"big": "word(area, 1)"}, {"big": '"a"'}])
def test_a_model_with_a_damaged_formula_is_refused(trained, cli, houses, tmp_path, formulas):
    model = trained(houses, "--column", "big=area*2", "--features", "big")
    (path := tmp_path / "m.json").write_text(json.dumps(model | {"formulas": formulas}))
    assert "damaged" in cli("predict", path, houses).stderr
