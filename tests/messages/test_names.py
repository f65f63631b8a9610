import re

from hypothesis import given
from hypothesis import strategies as st

from explorer.messages import at_most, distinct_names

TEMPERATURES = [f"Temperatura {which} (C)" for which in ("Media", "Minima", "Maxima")]


def test_names_keep_the_word_in_which_they_differ():
    short = distinct_names(["Data", *TEMPERATURES, "Precipitacao (mm)"], at_most(12))
    assert short == ["Data", "Tempe…Media…", "Temp…Minima…", "Temp…Maxima…", "Precipitaca…"]


def test_a_difference_amid_a_long_shared_start_and_end_is_kept():
    names = [f"{'reading of the ' * 5}sensor {n} {'in the north wing ' * 5}" for n in range(2500)]
    tried = []
    short = distinct_names(names, lambda text: tried.append(text) or len(text) <= 14)
    assert all(re.search(rf"…{n}\b", label) and len(label) <= 14 for n, label in enumerate(short))
    assert len(tried) < 12 * len(names)


@given(st.lists(st.text("ab …#1\n", max_size=30), max_size=30), st.integers(0, 20))
def test_different_names_never_look_alike(names, room):
    short = distinct_names(names, at_most(room))
    assert len({*short}) == len({*names}) == len({*zip(names, short, strict=True)})
    for name, label in zip(names, short, strict=True):
        assert len(label) <= max(room, 7)
        if len(name) <= room and name == " ".join(name.split()):
            assert label == name
