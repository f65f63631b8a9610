import re
from datetime import date
from html import unescape

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

from explorer.exports.documents.report import report_html
from explorer.messages import format_number
from explorer.progress import unwatched
from explorer.study.predict.trained import trained_model
from tests.helpers import dataset_of, finished, table_of


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr("explorer.exports.documents.report.chart_image", lambda chart, kind: b"")


@pytest.fixture(scope="module")
def frame():
    a, b, e = np.random.default_rng(0).uniform(1, 3, (3, 100))
    return pd.DataFrame({"a": a, "b": b, "price": 100 * np.exp(a / 3 + b + e / 9)})


def words(frame, shape, **settings):
    moment = finished(dataset_of(table_of(frame.to_csv(index=False)), **shape), **settings).end()
    html = report_html(moment, trained_model(moment), unwatched).partition("<body>")[2]
    return " ".join(unescape(re.sub("<[^>]+>", " ", html)).split())


def test_it_opens_with_the_question_and_the_error_in_the_targets_own_units(frame):
    text = words(frame, {"transform": (("price", "log"),), "holdout": 0.2, "split": "last"})
    A, y = np.column_stack([np.ones(100), frame.a, frame.b]), frame.price.to_numpy()
    held = y[80:] - np.exp(A[80:] @ np.linalg.lstsq(A[:80], np.log(y[:80]))[0])
    forward = [
        y[test] - np.exp(A[test] @ np.linalg.lstsq(A[train], np.log(y[train]))[0])
        for train, test in TimeSeriesSplit(10).split(y[:80])
    ]
    in_order = [
        "How does price vary with b and a?",
        f"{date.today().year} · From all 100 rows of table.csv",
        f"typically off by {format_number(np.abs(np.concatenate(forward)).mean(), 3)}. ",
        f"kept out of training it is {format_number(np.abs(held).mean(), 3)}. ",
        "not proof that one causes the other",
        "% higher (95% interval",
        "Curvature: no bend",
        "log(price) = ",
        "Converged",
    ]
    places = [text.index(each) for each in in_order]
    assert places == sorted(places)
    assert places[0] == 0


def test_a_check_that_warns_and_a_run_that_fell_short_come_before_the_effects(frame):
    opening = words(frame, {}, epochs=2).partition("Where ")[0]
    assert "provisional" in opening
    assert "these checks warn: Curvature" in opening


def test_under_a_penalty_it_has_no_p_value_standard_error_or_interval(frame):
    text = words(frame, {}, penalty="ridge", lam=1.0)
    assert "higher." in text
    assert not re.search(r"std\. error|robust error |95% interval|< 0\.0001|AIC", text)


def test_it_says_at_the_top_which_rows_it_speaks_for(frame):
    opening = words(frame, {"where": ("a", ">", "2")}).partition("typically")[0]
    assert f"{(frame.a > 2).sum()} of the 100 rows of table.csv · Only where a > 2" in opening
