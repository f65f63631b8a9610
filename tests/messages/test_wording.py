import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.messages import (
    format_number,
    format_typed,
    parse_count,
    parse_number,
    say,
    set_language,
)
from explorer.messages.language import system_language


@pytest.mark.parametrize(
    ("value", "english", "portuguese"),
    [
        (-70.43460183, "−70.4346", "−70,4346"),
        (4.2102e-7, "4.2102e−7", "4,2102e−7"),
        (1234567.8, "1,234,568", "1.234.568"),
        (-12345.67, "−12,345.7", "−12.345,7"),
        (9999.999, "10,000", "10.000"),
        (2024.0, "2024", "2024"),
        (1.2e9, "1.2e9", "1,2e9"),
        (-0.0, "0", "0"),
        (float("nan"), "—", "—"),
        (float("inf"), "—", "—"),
    ],
)
def test_numbers_follow_the_language(value, english, portuguese):
    assert format_number(value) == english
    set_language("pt_BR")
    assert format_number(value) == portuguese


@pytest.mark.parametrize(
    ("text", "value"),
    [("1e-12", 1e-12), ("0,01", 0.01), (" 2,5e−3", 2.5e-3), ("nan", None), ("1,2.3", None)],
)
def test_typed_numbers_take_either_decimal_mark(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [("1500", 1500), ("1.500", 1500), ("1,500", 1500), ("1e6", 10**6), ("1.5", None), ("-1", None)],
)
def test_typed_counts_take_either_thousands_mark(text, value):
    assert parse_count(text) == value


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["en", "pt_BR"]))
def test_a_number_put_in_a_field_reads_back(value, code):
    set_language(code)
    assert parse_number(format_typed(value, 17)) == value


def test_the_numbers_of_a_list_stay_apart():
    assert say("{all}", all=(12345.0, 678.0)).english == "12,345; 678"
    assert say("{all}", all=(1.5, 2.0)).worded("pt_BR") == "1,5; 2"
    assert say("{all}", all=(1.5, 2.0)).english == "1.5, 2"
    assert say("{lines}", lines=(12345, 678)).english == "12345, 678"


def test_a_value_is_never_taken_for_a_template():
    assert str(say("“{name}”", name="{name.__class__}")) == "“{name.__class__}”"


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"LANG": "pt_BR.UTF-8"}, "pt_BR"),
        ({"LANG": "pt_BR.UTF-8", "LANGUAGE": "en:pt"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "es:pt_BR"}, "pt_BR"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_language_follows_the_system(monkeypatch, variables, code):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_language() == code
