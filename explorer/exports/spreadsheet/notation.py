"""Terms as spreadsheet formulas, for the calculator and the copied formula alike."""

from collections.abc import Callable, Mapping
from operator import attrgetter

from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.design import Design
from explorer.study.data.terms.expression import Expression, Input, Notation, written
from explorer.study.data.terms.kinds import Level
from explorer.tables.options import Kind

# A spreadsheet takes these cells for yes and no, and shows them in its own language.
TRUTHS = {"true": True, "false": False, "verdadeiro": True, "falso": False}


def quoted(text: object) -> str:
    return '"' + str(text).replace('"', '""') + '"'


def term_formulas(
    design: Design,
    numbers: Mapping[str, str],
    dates: Mapping[str, str],
    is_level: Callable[[Level], str],
    number: Callable[[float], str] = repr,
) -> list[str]:
    """Each term's formula. `numbers` are as the model takes them, `dates` as a sheet counts."""
    ready: dict[Expression, str] = {
        term.expression: is_level(term) for term in design.terms if isinstance(term, Level)
    }
    for column, part in design.seasons:
        operator = DATE_PARTS[part].operator
        ready[operator(Input(column, Kind.DATE))] = operator.sheet.format(dates[column])
    sheet = Notation(attrgetter("sheet"), lambda read: numbers[read.column], quoted, number, ready)
    return [written(term.expression, sheet) for term in design.terms]


def season_tests(design: Design, column: str, date: str) -> list[str]:
    """Formulas that are 0 where a date's month, weekday or hour has no prediction."""
    tests = []
    for (name, part), known in design.seasons.items():
        every, value = DATE_PARTS[part].labels, DATE_PARTS[part].operator.sheet.format(date)
        if name == column and name not in design.fills and len(known) < len(every):
            tests.append("(" + "+".join(f"({value}={each})" for each in known) + ")")
    return tests
