import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.exports.files.csv_files import Dialect

EDGES = [0.0, -0.0, 1e-4, 9.9e-5, 1e15, 1e16, 999999999999999.9, 100.0, np.nan, np.inf]


@pytest.mark.parametrize("dialect", [Dialect(), Dialect(";", ",")])
@given(st.lists(st.floats() | st.floats(-1e6, 1e6)))
def test_many_numbers_are_spelled_as_each_is_alone(dialect, drawn):
    values, line = [*EDGES, *drawn], "5%s {0} 100%"
    expected = "".join(f"{line}{dialect.separator}{dialect.number(v)}\n" for v in values)
    assert dialect.with_numbers(f"{line}\n" * len(values), np.array(values)) == expected
