"""Numbers that stand for dates, such as 20240131, 202401 or a spreadsheet's 45322."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import get_args

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.tables.options import DateOrder, Kind, Numbered
from explorer.tables.table import Column
from explorer.tables.values.column_spec import MONTHLY_NAME, ColumnChoices, Conventions
from explorer.tables.values.dates import SECONDS_A_DAY, days_of, full_year, time_of_day
from explorer.tables.values.gatherer import STEP_ROWS

SERIAL_OF_1970 = 25569  # spreadsheets count days from the end of 1899
LIKELY_SERIALS = (20_000, 60_000)  # 1954 to 2064
LIKELY_YEARS = (1700, 2099)
FEWEST_UNNAMED_DATES = 8
SAMPLE = 500
ORDERS: dict[str, DateOrder] = {"ddmm": "dmy", "mmdd": "mdy"}  # by how a form starts

_ID_NAME = re.compile(r"(?i)(?<![a-z])(?:id|c[oó]d|matr[ií]c|zip|cep)")
_DATE_NAME = re.compile(r"(?i:(?:.*[\W_])?(?:date|datum|fecha|dt)(?:[\W_].*)?|data)|.*[a-z]Date")
_DAY_NAME = re.compile(r"day|dia|when|month|m[eê]s|week|datetime|timestamp", re.IGNORECASE)
_COMPACT_NAME = re.compile(r"yyyymmdd|aaaammdd|jjjjmmtt|ymd|day|dia|data\b|data_", re.IGNORECASE)


def date_forms(column: Column, asked: ColumnChoices, file: Conventions) -> list[Numbered]:
    """The ways in which a column's numbers could stand for dates, the likeliest first."""
    told = column.kind is Kind.DATE
    if column.spec.spelled_dates or np.isnan(column.low) or column.kind is Kind.TEXT:
        return []
    forms: Sequence[Numbered] = get_args(Numbered) if told else _likely_forms(column)
    if not forms or asked.kind is Kind.NUMBER:
        return []
    sample = column.values[:: len(column.values) // SAMPLE + 1]
    sample = np.append(sample[~np.isnan(sample)], (column.low, column.high))
    shares = {form: np.mean(_fit(sample, form)) for form in forms}
    best = [form for form in forms if shares[form] >= max(*shares.values(), 0.5 if told else 1)]
    if not told:
        count = len(column.values) - column.missing
        best = [form for form in best if _fit(column.values, form).sum() == count]
    known = asked.order or file.order or ("dmy" if file.semicolons or file.mark == "," else None)
    unlikely = {"dmy": ("mmdd", "yymm"), "mdy": ("ddmm", "yymm"), None: ("ddmm",)}[known]
    usual = asked.usual and asked.usual.numbered
    best.sort(key=lambda form: (form != usual, form.startswith(unlikely)))
    return best or (["serial"] if told else [])


def _fit(numbers: Floats, form: Numbered) -> Flags:
    if form == "serial":  # any number is one, but few are likely
        return (numbers >= LIKELY_SERIALS[0]) & (numbers <= LIKELY_SERIALS[1])
    return ~np.isnan(as_days(numbers, form))


def _likely_forms(column: Column) -> list[Numbered]:
    """The forms of date to try on a column of numbers, by its name and range."""
    name, low, high = column.name, column.low, column.high
    if low < 1000 or column.spec.clock or column.spec.factors or column.spec.percent:
        return []
    named, monthly = _DATE_NAME.fullmatch(name), MONTHLY_NAME.search(name)
    # "data" is Portuguese for date, but too common in English to go by.
    serial = _DAY_NAME.fullmatch(name) or (named and name.lower() != "data")
    forms: list[Numbered] = ["serial"] if serial else []
    forms += ["mmyyyy"] if (named or monthly) and high >= 1e5 else []
    forms += ["yyyy.mm"] if (named or monthly) and high < 1e4 and low < high else []
    # Under any name, many valid dates are no chance, unless they count up as ids do.
    many = len(column.values) - column.missing >= FEWEST_UNNAMED_DATES
    if named or monthly or _COMPACT_NAME.search(name) or (many and high // 100 > low // 100):
        forms += ["compact", "yyyymmddHH", "yyyymmddHHMM", "yyyymmddHHMMSS"]
        if named or monthly or not _ID_NAME.search(name):
            forms += ["yyyymm", "ddmmyyyy", "mmddyyyy"]
    return forms


def as_days(numbers: Floats, numbered: Numbered) -> Floats:
    """The days that numbers stand for, or NaN where they stand for none."""
    steps = np.array_split(numbers, len(numbers) // STEP_ROWS + 1)
    return np.concatenate([_days(step, numbered) for step in steps])


def _days(numbers: Floats, numbered: Numbered) -> Floats:
    if numbered == "serial":
        return np.where((numbers > 0) & (numbers < 3e6), numbers - SERIAL_OF_1970, np.nan)
    if numbered in ("seconds", "milliseconds"):  # since 1970
        seconds = numbers / (1 if numbered == "seconds" else 1000)
        return np.where((seconds >= 1e8) & (seconds < 5e9), seconds / SECONDS_A_DAY, np.nan)
    digits = {"compact": "yyyymmdd", "years": "yyyy", "yyyy.mm": "yyyymm"}.get(numbered, numbered)
    rest = np.where((numbers > 0) & (numbers < 10.0 ** len(digits)), numbers, 0)
    rest = (rest * 100).round(6) * (rest < 1e4) if numbered == "yyyy.mm" else rest
    valid = (rest > 0) & ((rest % 1 == 0) | (numbered in ("compact", "years")))
    parts = dict.fromkeys("md", np.ones(len(rest)))
    for letter, run in groupby(reversed(digits)):
        rest, parts[letter] = np.divmod(rest, 10 ** len([*run]))
    month = 3 * parts["q"] - 2 if "q" in parts else parts["m"]
    year = parts["y"] if "yyyy" in digits else full_year(parts["y"])
    low, high = (1000, 2500) if numbered in ("compact", "years") else LIKELY_YEARS
    days = days_of(year, month, np.floor(parts["d"]))
    days += time_of_day(*(parts.get(letter, 0.0) for letter in "HMS")) / SECONDS_A_DAY
    return np.where(valid & (year >= low) & (year <= high), days, np.nan)
