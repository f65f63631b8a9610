"""One formula for a row of the user's own sheet, or the reason why none would be right.

It is pasted, so the spreadsheet reads it in its own language. It therefore has no decimal mark,
and calls a function only where arithmetic cannot do. A row that the app would not predict divides
by zero.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from operator import attrgetter

import numpy as np

from explorer.arrays import Floats
from explorer.exports.spreadsheet.entries import key_of
from explorer.exports.spreadsheet.notation import TRUTHS, quoted, season_tests, term_formulas
from explorer.exports.spreadsheet.pages import cell
from explorer.exports.spreadsheet.survey import DAY_OF_1970, Held, Spellings, survey, unreadable
from explorer.messages import UserError, format_number, parse_number, say
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.changes import changes_of, only_renamed
from explorer.study.data.terms.categories import GAP, OTHER
from explorer.study.data.terms.design import Design
from explorer.study.explain.coefficients import signed_sum
from explorer.study.predict.file_prediction import predict_table
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

MOST_LETTERS, MOST_IN_QUOTES = 8_192, 255  # Excel's limits
# As text, it is the right day whether a workbook counts from 1900 or from 1904.
_DAY_ZERO = '"1970-01-01"'
# Each as a spreadsheet in the user's language names it. ABS, LN, EXP, INT and N do not change.
_FUNCTIONS = {
    name.template: name
    for name in (
        *(say("DATE"), say("EXACT"), say("HOUR"), say("IF"), say("LOWER"), say("MAX")),
        *(say("MONTH"), say("SQRT"), say("TRIM"), say("WEEKDAY")),
    )
}
_TOKENS = re.compile(r'"[^"]*"|[A-Z]+(?=\()|,')
_WHOLE = re.compile(r"[-+]?\d{1,11}")
_MONTH = r"(?:jan|fe[bv]|mar|a[bp]r|ma[iy]|ju[nl]|aug|ago|se[pt]|o[cu]t|nov|de[cz])[^\W\d]*"
_LOOKS_LIKE_A_VALUE = re.compile(
    rf"[=#].*|[-+($€£]*\d[\d.,:/%)-]*(?:e[-+]?\d+)?|{_MONTH}[-/ ]?\d+|\d+[-/ ]{_MONTH}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class SheetFormula:
    text: str
    row: int
    cells: dict[str, str]  # by column
    check: tuple[int, float] | None  # an early row, and its prediction


def spreadsheet_formula(
    model: TrainedModel, table: Table, progress: Progress = unwatched
) -> SheetFormula:
    if model.formulas or any(fill.unseen == OTHER for fill in model.design.fills.values()):
        raise UserError(say("One formula cannot hold new columns or pooled categories."))
    deleted = [*changes_of(table).deleted]
    design, table = model.design, only_renamed(table)  # the sheet holds the file's own rows
    found = survey(table, design.columns, stage(progress, 0, 0.8))
    sources = {
        name: _SourceCell(table.column(name), found.rows[0], seen, design)
        for name, seen in found.columns.items()
    }
    terms = term_formulas(
        design,
        {name: source.number for name, source in sources.items()},
        {name: source.date for name, source in sources.items()},
        lambda term: sources[term.column].is_level(term.level),
        number=_number,
    )
    values = [model.intercept, *model.coefficients]
    text = signed_sum(values, [f"*{term}" for term in terms], _number, "-")
    text = design.prediction_written(text, attrgetter("sheet"), lambda name: sources[name].number)
    text = f"({text})"
    guards = [guard for source in sources.values() for guard in source.guards]
    for tie in model.ties:
        mix = [(f, f"*{term}") for f, term in zip(tie.factors, terms, strict=True) if f]
        gap = signed_sum([-tie.value, *(f for f, _ in mix)], [t for _, t in mix], _number, "-")
        guards.append(f"(ABS({gap})<={_number(tie.slack)})")
    if guards:
        text += f"/({'*'.join(guards)})"
    text = "=" + _in_the_users_language(text, table)
    if len(text) > MOST_LETTERS:
        raise UserError(
            say(
                "It would have {count} characters, and Excel takes {limit}.",
                count=len(text),
                limit=MOST_LETTERS,
            )
        )
    made = predict_table(model, table, stage(progress, 0.8, 1)).values
    made[np.isin(table.lines, deleted)] = np.nan
    cells = {name: source.cell for name, source in sources.items()}
    columns = [source.column for source in sources.values()]
    return SheetFormula(text, found.rows[0], cells, _check(found.rows, made, columns))


def _check(rows: list[int], made: Floats, columns: list[Column]) -> tuple[int, float] | None:
    """A row to check the formula by: if possible, one that would show day and month swapped."""
    usable = np.isfinite(made[: len(rows)])
    telling = usable.astype(int)
    for column in columns:
        if column.spec.order:
            days = np.nan_to_num(column.values[: len(rows)]).astype("M8[D]")
            months = days.astype("M8[M]")
            telling += usable & ((days - months).astype(int) != months.astype(int) % 12)
    best = int(telling.argmax())
    return (rows[best], float(made[best])) if usable[best] else None


class _SourceCell:
    """One of the cells that the formula reads."""

    def __init__(self, column: Column, row: int, seen: Spellings, design: Design) -> None:
        self.column, self.seen, self.design = column, seen, design
        self.cell = cell(row - 1, column.position)
        self.fill = design.fills.get(column.name)
        self.levels = design.levels.get(column.name, ())
        self.held = next(iter(seen.held), Held.DATE if column.kind is Kind.DATE else Held.NUMBER)

    @property
    def number(self) -> str:
        if self.column.kind is Kind.DATE:
            return f"({self.date}-{_DAY_ZERO})"
        if self.levels or not self.fill:
            return self._scaled(self.cell)
        return self._filled(self._scaled(f"N({self.cell})"), _number(float(self.fill.gap or 0)))

    @property
    def date(self) -> str:
        """The formula for the date, as the spreadsheet counts days."""
        if self.column.kind is not Kind.DATE:
            return ""
        own = f"N({self.cell})" if self.fill else self.cell
        stand_in = self.fill and f"({_DAY_ZERO}+{_number(float(self.fill.gap or 0))})"
        if self.held is Held.COMPACT_DATE:
            months, years = f"INT({own}/100)", f"INT({own}/10000)"
            date = f"DATE({years},{months}-100*{years},{own}-100*{months})"
            return f"IF({self._gap},{stand_in},{date})" if stand_in else date
        if self.held is Held.SERIAL_DATE:
            own = f"({own}-{DAY_OF_1970}+{_DAY_ZERO})"
        return self._filled(own, stand_in) if stand_in else own

    @property
    def guards(self) -> list[str]:
        """Formulas that are 1 where the app would predict, and 0 elsewhere."""
        if self.fill:  # N makes 0 of any text, which is right only for a gap
            numeric = f"({self._gap}+({self.cell}=N({self.cell}))>0)"
            return [] if self.column.kind is Kind.TEXT else [numeric]
        if self.levels:
            return [_any(map(self._matches, self.levels))]
        filled = [f"({self.cell}<>{gap})" for gap in ('""', *self._gap_numbers)]
        return filled + season_tests(self.design, self.column.name, self.date)

    def is_level(self, level: str) -> str:
        if self.fill and level == self.fill.unseen:
            return f"(1-{_any(self._matches(other) for other in self.levels if other != level)})"
        return self._matches(level)

    def _matches(self, level: str) -> str:
        if level == GAP and self.fill:
            return self._gap
        if self.column.kind is not Kind.TEXT:
            own = self._scaled(f"N({self.cell})" if self.fill else self.cell)
            present = f'*({self.cell}<>"")' if float(level) == 0 else ""
            return f"(({own}={_number(float(level))}){present})"
        return self._is_spelled(self.seen.levels.get(level, {level}))

    def _is_spelled(self, spellings: set[str]) -> str:
        keys = [_as_held(level) for level in self.column.levels]
        apart = len(set(keys)) < len(keys)  # by case or spaces alone
        varied = self.fill or any(own != {level} for level, own in self.seen.levels.items())
        tests = []
        for spelling in sorted(spellings):
            held = _as_held(spelling)
            changed = held != key_of(spelling) or held in TRUTHS or _WHOLE.fullmatch(held)
            if (apart and changed and keys.count(held) > 1) or not _is_plain(spelling):
                raise unreadable(self.column.name, spelling)
            if apart and not changed:
                tests.append(f"EXACT({self.cell},{quoted(spelling)})")
            elif varied:
                trimmed = re.sub(" +", " ", spelling.strip(" ")).lower()
                tests.append(f"(LOWER(TRIM({self.cell}))={quoted(trimmed)})")
            else:
                tests.append(f"({self.cell}={quoted(spelling)})")
            if held in TRUTHS:
                tests.append(f'({self.cell}=(1={TRUTHS[held]:d}))*({self.cell}<>"")')
            elif _WHOLE.fullmatch(held):
                tests.append(f'({self.cell}&""="{held}")')
        return _any(tests)

    @property
    def _gap(self) -> str:
        words = {gap for gap in self.seen.gaps if parse_number(gap) is None}
        if self.column.kind is Kind.TEXT and "na" not in map(key_of, self.column.levels):
            words.add("NA")  # in a new row, it must not pass for an unseen category
        for word in words:
            if word and not _is_plain(word):
                raise unreadable(self.column.name, word)
        marks = [*map(quoted, sorted({"", *words})), *self._gap_numbers]
        return _any(f"({self.cell}={mark})" for mark in marks)

    @property
    def _gap_numbers(self) -> list[str]:
        """The marks of a gap, such as −999, that a spreadsheet would calculate with."""
        numbers = {parse_number(gap) for gap in self.seen.gaps}
        for gap in self.seen.gaps:
            if parse_number(gap) is None and _LOOKS_LIKE_A_VALUE.fullmatch(gap.strip().lstrip("#")):
                raise unreadable(self.column.name, gap)
        return sorted(_number(number) for number in numbers if number is not None)

    def _scaled(self, value: str) -> str:
        return f"({value}*100)" if self.held is Held.HUNDREDTH else value

    def _filled(self, value: str, stand_in: str) -> str:
        return f"({value}*(1-{self._gap})+{self._gap}*{stand_in})"


def _as_held(spelling: str) -> str:
    """A category as a spreadsheet holds it, which makes 7 of 007."""
    key = key_of(spelling)
    return str(int(key)) if _WHOLE.fullmatch(key) else key


def _is_plain(spelling: str) -> bool:
    """Whether a formula can quote it, and a spreadsheet keeps it as text or a whole number."""
    text = spelling.strip()
    kept = _WHOLE.fullmatch(text) or not _LOOKS_LIKE_A_VALUE.fullmatch(text)
    return bool(kept) and len(spelling) <= MOST_IN_QUOTES and not re.search(r"[\0-\x1f]", spelling)


def _any(tests: Iterable[str]) -> str:
    distinct = [*dict.fromkeys(tests)]
    return distinct[0] if len(distinct) == 1 else f"({'+'.join(distinct)}>0)"


def _number(value: float) -> str:
    """A number with no decimal mark: 0.25 is 25E-2. A spreadsheet shows it as usual."""
    sign, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
    whole = "-" * sign + "".join(map(str, digits))
    return whole + ("0" * int(exponent) if 0 <= int(exponent) < 16 else f"E{exponent}")


def _in_the_users_language(text: str, table: Table) -> str:
    decimal_comma = table.layout.decimal == "," or "," in format_number(0.5)
    words = {name: str(word) for name, word in _FUNCTIONS.items()}
    words[","] = ";" if decimal_comma else ","
    return _TOKENS.sub(lambda token: words.get(token[0], token[0]), text)
