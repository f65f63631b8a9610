from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.messages import set_language
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.theta import paths_chart
from tests.helpers import dataset_of, finished, table_of


def labels(axis, most=6):
    return [label for _, label in axis.ticks(most)]


def day(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp() / 86400


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("2011-06-05", "2014-03-01", ["2012", "2013", "2014"]),
        ("2015-01-10", "2015-04-20", ["2015-02", "2015-03", "2015-04"]),
        ("2015-01-30 12:00", "2015-02-02 01:00", ["2015-01-31", "2015-02-01", "2015-02-02"]),
        ("2015-01-30 07:30", "2015-01-30 09:40", ["2015-01-30 08:00", "2015-01-30 09:00"]),
    ],
)
def test_date_ticks_fall_on_round_dates(first, last, expected):
    assert labels(Axis("", day(first), day(last), Scale.DAYS)) == expected


@pytest.mark.filterwarnings("error")
@given(st.floats(-8e5, 3e6), st.floats(-6, 7), st.integers(3, 12))
def test_any_date_axis_labels_its_ticks_truly(low, magnitude, most):
    axis = Axis("", low, low + 10**magnitude, Scale.DAYS)
    ticks = axis.ticks(most)
    assert len(ticks) <= most
    assert ticks or magnitude < -4 or not -7e5 < low < 2.8e6
    for place, label in ticks:
        named = np.datetime64(label, "s").astype(float) / 86400
        assert named == pytest.approx(axis.value_at(place), abs=1e-6)


def test_an_axis_groups_all_its_thousands_or_none():
    assert labels(Axis("", 1999, 2021), 3) == ["2000", "2010", "2020"]
    assert labels(Axis("", 1, 15001), 3) == ["5,000", "10,000", "15,000"]
    set_language("pt_BR")
    assert labels(Axis("", 1, 15001), 3) == ["5.000", "10.000", "15.000"]


def test_long_names_stay_apart_in_ticks_and_legends():
    words = ("low", "mean", "high")
    names = tuple(f"temperature of the {word} season in degrees" for word in words)
    rows = "".join(f"{n},{n * n},{n % 3},{n % 4}\n" for n in range(9))
    run = finished(dataset_of(table_of(f"{','.join(names)},y\n{rows}"), "y", names), epochs=3)
    legend = [series.label for series in paths_chart(run.end()).series if series.label][1:]
    for shown in (labels(Axis("", -1, 3, levels=names)), legend):
        assert all(w in label and len(label) <= 16 for w, label in zip(words, shown, strict=True))


def test_a_short_log_axis_leaves_room_between_its_labels():
    ticks = Axis.around("J", [4.5, 29], scale=Scale.LOG).ticks(6)
    assert [label for _place, label in ticks] == ["5", "10", "15", "20", "30"]
