"""Tables written in a random mix of the layouts and spellings that people use."""

import csv
import io
import random
from dataclasses import dataclass
from datetime import date, timedelta


def plain(rng, _row):
    value = rng.randint(-9999, 9999) / 100
    return f"{value:.2f}", value


def whole(rng, _row):
    value = rng.randint(1, 5000)
    return str(value), value


def money(rng, _row):
    value = rng.randint(-(10**7), 10**7) / 100
    return f"($ {-value:,.2f})" if value < 0 else f"$ {value:,.2f}", value


def percent(rng, _row):
    value = rng.randint(0, 1000) / 10
    return f"{value}%", value


def weight(rng, _row):
    value = rng.randint(10, 999) / 10
    return f"{value} kg", value


def footnoted(rng, row):
    text, value = plain(rng, row)
    return text + rng.choice(["", "", "*", "#", "**", "†", "[1]", " (est.)", " ± 2"]), value


def magnitude(rng, row):
    suffix, power = [("K", 3), ("M", 6), ("", 0), ("B", 9)][row % 4]
    number = rng.randint(10, 999) / 10
    return f"{number}{suffix}", float(f"{number}e{power}")


def hemisphere(rng, row):
    value = rng.randint(1, 899) / 10
    return f"{value}{rng.choice(['', ' ', '°', '° '])}{'NS'[row % 2]}", value * (1, -1)[row % 2]


def duration(rng, _row):
    value = rng.randint(600, 12_000)
    return f"{value // 3600}:{value // 60 % 60:02}:{value % 60:02}", value


def worded_duration(rng, _row):
    hours, minutes = rng.randint(1, 30), rng.randint(0, 59)
    spelling = rng.choice(["{}h {:02}m", "{} h {} min", "{} hours {} minutes"])
    return spelling.format(hours, minutes), 3600 * hours + 60 * minutes


def like_years(rng, _row):
    value = rng.randint(1500, 2500)
    return str(value), value


def day(spelling):
    def write(rng, _row):
        value = rng.randint(10_000, 20_000)
        return (date(1970, 1, 1) + timedelta(value)).strftime(spelling), value

    return write


def code(_rng, row):
    return (["EU", "NA", "AS", "SA"][row % 4],) * 2


def word(rng, _row):
    return (rng.choice(["north", "São Paulo", "old town", "None"]),) * 2


NUMBERS = [plain, plain, whole, money, percent, weight, footnoted, magnitude, hemisphere, duration]
NUMBERS += [worded_duration, like_years]
OTHERS = [code, word, day("%Y-%m-%d"), day("%d/%m/%Y"), day("%d %b %Y")]


@dataclass
class Written:
    content: bytes
    columns: list[list]  # the true values
    names: list[str]


def written(seed):
    rng = random.Random(seed)
    count, comma = rng.randint(6, 30), rng.random() < 0.3
    writers = rng.choices(NUMBERS, k=rng.choice([1, 2, 3, 4, 4]))
    extra = rng.sample(OTHERS, rng.randint(0, 2))
    zeros = rng.random() < 0.15
    columns = [[(f"site {chr(65 + row)}",) * 2 for row in range(count)]]
    for write in [*extra, *writers]:
        cells = [write(rng, row) for row in range(count)]
        if write in NUMBERS and comma:
            marks = str.maketrans(",.", ".,")
            cells = [(text.translate(marks).replace("est,", "est."), v) for text, v in cells]
        if write in NUMBERS and rng.random() < 0.3:
            gap = ("-", 0) if zeros else (rng.choice(["", "NA", "?", "..."]), None)
            cells[rng.randrange(2, count)] = gap
        columns.append(cells)
    stubs = ["site", *(f"about {letter}" for letter in "ab"[: len(extra)])]
    header, names = _header(rng, stubs, len(writers))
    rows = [[text for text, _ in row] for row in zip(*columns, strict=True)]
    if rng.random() < 0.2:
        rows[-1].append("provisional")
    if rng.random() < 0.2:
        rows.insert(rng.randrange(3, count), rng.choice([[], ["# checked"]]))
    above = rng.choice([[], [], [["Yearly report"], []], [["# exported"], ["# by hand"]]])
    below = rng.choice([[], [["Total", *[""] * len(extra), *["999"] * len(writers)]]])
    below += [[], ["- = zero"]] if zeros else rng.choice([[], [[], ["Source: the census"]]])
    separator = rng.choice(";\t" if comma else ",;\t|")
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    writer.writerows([*above, *header, *rows, *below])
    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
    return Written(content, [[value for _, value in cells] for cells in columns], names)


def _header(rng, stubs, count):
    """Its rows, and the names that they make."""
    names = ["area", "yield", "price", "stock"][:count]
    groups = ["area", "area", "yield", "yield"][:count]
    merged = ["area", "", "yield", ""][:count]
    years = ["2019", "2020", "2019", "2020"][:count]
    blank, joined = [""] * len(stubs), [f"{g} {y}" for g, y in zip(groups, years, strict=True)]
    joined = joined if count != 2 else None  # two years tell the columns apart by themselves
    rows, made = rng.choice(
        [
            ([stubs + names], names),
            ([stubs + names], names),
            ([stubs + names, blank + ["ha", "1000 t", "%", "kg"][:count]], names),
            ([stubs + groups, blank + years], joined),
            ([stubs + groups, stubs + years], joined),
            ([stubs + merged, blank + years], joined),
            ([stubs + names, stubs + years], [*map(" ".join, zip(names, years, strict=False))]),
            ([blank + merged, stubs + years], None) if count > 1 else ([stubs + names], names),
            ([["# " + stubs[0], *stubs[1:], *names], ["#"]], names),
        ]
    )
    return rows, stubs + made if made else None
