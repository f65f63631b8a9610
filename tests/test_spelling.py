import math

import pytest

from explorer.messages import format_number, say
from tests.spelling import not_a_number


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, None])
def test_the_check_for_nan_knows_each_spelling(value):
    for text in (f"J = {value}", f"{format_number(value)}·x", f"[{format_number(value)}, 1]"):
        assert not_a_number(text)
    assert not_a_number(say("Stopped at J = {cost}.", cost=value))
    assert not not_a_number(f"Information: R² = {format_number(value)}")
