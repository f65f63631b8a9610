"""The calculator's input cells: what each accepts, and how the model takes what is typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.exports.spreadsheet.notation import TRUTHS, quoted, season_tests
from explorer.exports.spreadsheet.pages import AS_TEXT, INPUT, RIGHT, Style
from explorer.exports.spreadsheet.survey import DAY_OF_1970, FIRST_DAY
from explorer.messages import _, say
from explorer.study.data.terms.calendar import spelled_dates
from explorer.study.data.terms.categories import GAP, OTHER, Fill
from explorer.study.data.terms.design import Design
from explorer.study.predict.cases import Field
from explorer.tables.options import Kind

_LAST_DAY = 2_958_465  # 9999-12-31; 20240110 is no date
_LATER_YEARS, _LATER_DAYS = 2_000, 730_485  # after which months and weekdays repeat exactly
_NO_BREAK_SPACE = "\xa0"


def key_of(text: str) -> str:
    """What `_key` gives in a spreadsheet."""
    return " ".join(text.split()).lower()


def _key(cell: str) -> str:
    return f'LOWER(TRIM(SUBSTITUTE({cell},"{_NO_BREAK_SPACE}"," ")))'


@dataclass(frozen=True)
class Lists:
    """Where the workbook holds what an entry is compared with."""

    gaps: str  # the keys of the marks for a missing value
    levels: str = ""
    keys: str = ""
    places: str = ""  # 1, 2, 3…


@dataclass(frozen=True)
class InputCell:
    field: Field
    design: Design
    lists: Lists
    example: float  # from a real row
    codes: tuple[float, ...] = ()  # numbers that stand for a gap in this column, as −999 does
    gap_test: str = ""  # in place of the marks of a gap

    @property
    def fill(self) -> Fill | None:
        return self.design.fills.get(self.field.name)

    @property
    def is_date(self) -> bool:
        return self.field.kind is Kind.DATE

    @property
    def is_early(self) -> bool:
        """Whether it has dates that Excel lacks. They are typed as text, and counted as later."""
        return self.is_date and self.field.low < FIRST_DAY

    @property
    def day_of_1970(self) -> int:
        return DAY_OF_1970 + _LATER_DAYS * self.is_early

    @property
    def is_free(self) -> bool:
        """Whether it is text that only formulas read, so that any will do."""
        return bool(self.field.levels) and self.field.name not in self.design.levels

    def shown(self, value: float) -> float | str:
        if self.field.levels:
            return choices(self.field)[int(value)]
        if self.is_early:
            return spelled_dates(np.array([value]))[0]
        return value + DAY_OF_1970 if self.is_date else value

    def as_taken(self, value: float) -> float:
        """The number that the formula of `taken` gives for a value."""
        if self.field.levels:
            return 0 if self.is_free else value + 1
        return value + self.day_of_1970 if self.is_date else value

    @property
    def number_format(self) -> Style:
        if self.is_date and not self.is_early:
            timed = self.field.low % 1 or self.field.high % 1
            timed = timed or (self.field.name, "hour") in self.design.seasons
            return {"num_format": "yyyy-mm-dd hh:mm" if timed else "yyyy-mm-dd"}
        return AS_TEXT if self.field.kind is Kind.TEXT or self.is_early else {}

    @property
    def style(self) -> Style:
        return INPUT | RIGHT | self.number_format

    @property
    def need(self) -> str:
        if self.field.levels:
            return _("Choose from the list.")
        if season_tests(self.design, self.field.name, ""):
            return _("Needs a date in a month, weekday or hour that training had.")
        if self.is_early:
            return _("Needs a date, written as 1850-12-31.")
        if domain := self.design.domains.get(self.field.name):
            return str(say("Needs a number: {need}.", need=domain.need))
        return _("Needs a date.") if self.is_date else _("Needs a number.")

    @property
    def validation(self) -> dict[str, object]:
        rule: dict[str, object] = {"validate": "decimal", "criteria": ">", "value": -1e307}
        if self.field.levels:
            rule = {"validate": "list", "source": f"={self.lists.levels}"}
        elif self.is_early:
            rule = {"validate": "length", "criteria": ">=", "value": len("1850-12-31")}
        elif self.is_date:
            rule = {"validate": "date", "criteria": "<=", "value": _LAST_DAY}
        rule["error_type"] = "warning" if self.fill else "stop"
        return rule | {"error_message": self.need, "show_error": not self.is_free}

    def as_read(self, cell: str) -> str:
        """What a formula sees: text, a number or days since 1970. A gap is an error."""
        if self.field.kind is Kind.TEXT:
            kept = f'*NOT(EXACT({cell},"NA"))' if "NA" in self.field.levels else ""
            text = f'TRIM(SUBSTITUTE({cell},"{_NO_BREAK_SPACE}"," "))'
            return f"IF(({self._is_gap(cell)}){kept},NA(),{text})"
        plain = replace(self, field=replace(self.field, levels=()), design=Design(()))
        return plain.taken(cell) + (f"-{self.day_of_1970}" if self.is_date else "")

    def of_formula(self, value: str) -> str:
        """The formula of `taken`, for the value of a new column."""
        return replace(self, gap_test=f"ISERROR({value})").taken(value)

    def taken(self, cell: str) -> str:
        """A number, a date or a category's place from 1. An error where there is no prediction."""
        if self.field.levels:
            return "0" if self.is_free else self._category(cell)
        value = _later(cell) if self.is_early and not self.gap_test else cell
        tests = [f"ISNUMBER({value})", *season_tests(self.design, self.field.name, value)]
        if self.is_date:
            tests.append(f"{value}<={_LAST_DAY}")
        if domain := self.design.domains.get(self.field.name):
            tests.append(f"ISNUMBER({domain.operator.sheet.format(cell)})")
        stand_in = repr(self.as_taken(float(self.fill.gap or 0))) if self.fill else "NA()"
        return f"IF({self._is_gap(cell)},{stand_in},IF(AND({','.join(tests)}),{value},NA()))"

    def remark(self, cell: str, taken: str, low: str, high: str) -> str:
        if self.is_free:
            return '""'
        if self.field.levels:
            unseen = quoted(_("Not in the list, so it counts as the commonest."))
            if self.fill and self.fill.unseen == OTHER:
                unseen = quoted(_("Not in the list, so it is pooled with the rare categories."))
            doubt = f'IF(ISERROR({self._place(cell)}),{unseen},"")'
            if GAP in self.field.levels:
                doubt = f'IF({self._is_gap(cell)},"",{doubt})'
        else:
            if self.is_early:  # those cells are text
                low, high = (repr(self.as_taken(end)) for end in (self.field.low, self.field.high))
            outside = quoted(_("Outside the training range: an extrapolation."))
            doubt = f'IF(OR({taken}<{low},{taken}>{high}),{outside},"")'
            median = quoted(_("Missing, so it takes the training median."))
            doubt = f"IF({self._is_gap(cell)},{median},{doubt})"
        return f"IF(ISERROR({taken}),{quoted(self.need)},{doubt})"

    def _is_gap(self, cell: str) -> str:
        coded = "".join(f"+({cell}={code!r})" for code in self.codes)
        return self.gap_test or f"SUMPRODUCT(--EXACT({self.lists.gaps},{_key(cell)})){coded}>0"

    def _category(self, cell: str) -> str:
        if not self.fill:
            return self._place(cell)
        gap, unseen = (
            "NA()" if level is None else self.field.levels.index(str(level)) + 1
            for level in (self.fill.gap, self.fill.unseen)
        )
        return f"IFERROR({self._place(cell)},IF({self._is_gap(cell)},{gap},{unseen}))"

    def _place(self, cell: str) -> str:
        """The formula for a category's place. MATCH alone would take * and ? for wildcards."""
        lists, keys = self.lists, [key_of(level) for level in self.field.levels]
        if self.field.kind is not Kind.TEXT:
            return f"IF(ISNUMBER({cell}),MATCH({cell},{lists.levels},0),NA())"
        if words := {TRUTHS[key]: quoted(key) for key in keys if key in TRUTHS}:
            yes, no = words.get(True, cell), words.get(False, cell)
            cell = f"IF(ISLOGICAL({cell}),IF({cell},{yes},{no}),{cell})"

        def among(spellings: str, wanted: str) -> str:
            # Of two that are spelled alike, the app takes the later.
            place = f"SUMPRODUCT(MAX(EXACT({spellings},{wanted})*{lists.places}))"
            return f"MATCH({place},{lists.places},0)"

        loosely = among(lists.keys, _key(cell))
        if len(set(keys)) == len(keys):
            return loosely
        return f"IFERROR({among(lists.levels, cell)},{loosely})"


def _later(cell: str) -> str:
    """Give the formula for the day `_LATER_YEARS` after a pasted date, or after 1850-12-31."""
    typed = f"VALUE((LEFT({cell},4)+{_LATER_YEARS})&MID({cell},5,15))"
    pasted = f"IF(OR({cell}<0,{cell}>60),{cell}+{_LATER_DAYS},NA())"  # Excel's first 60 are off
    return f'IF(ISNUMBER({cell}),{pasted},IF(MID({cell},5,1)&MID({cell},8,1)="--",{typed},NA()))'


def choices(field: Field) -> Sequence[float | str]:
    """A field's list to choose from. Codes stay numbers, to match under either decimal mark."""
    if field.kind is Kind.TEXT:
        return field.levels
    return [level if level in (GAP, OTHER) else float(level) for level in field.levels]
