"""What a formula can do, in numpy, a spreadsheet and the script; and its values for some rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.arrays import Floats
from explorer.notation import Operation, Operator
from explorer.study.data.terms.calendar import MONTH, seconds_of
from explorer.study.data.terms.categories import as_text
from explorer.study.data.terms.expression import Expression, Input
from explorer.tables.options import Kind
from explorer.tables.table import Column, fold

_BLOCK_ROWS = 50_000  # every step of a block stays in the cache
_LATER = 756_054  # 3970-01-01 in a spreadsheet, which has no dates before 1900


@dataclass(frozen=True)
class Function(Operator):
    """An operation of a formula. A spreadsheet gives each a cell, so it needs no brackets there."""

    apply: Callable[..., Any] = np.positive


class Day(float):
    """A date that is written in a formula."""


def _function(name: str, apply: Callable[..., Any], sheet: str, python: str) -> Function:
    return Function(name, name, sheet, python, not python.endswith(")"), apply)


def _test(name: str, holds: Callable[..., Any], sheet: str, python: str) -> Function:
    """A function that gives 1 or 0, or a gap."""
    return _function(name, _with_gaps(holds), f"1*({sheet})", python)


def _with_gaps(work: Callable[..., Any]) -> Callable[..., Any]:
    """Keep the gaps that an operation would swallow, as NaN > 0 and NaN ^ 0 do."""

    def apply(*operands: Floats) -> Floats:
        values = np.asarray(work(*operands), dtype=float)
        for gaps in (np.isnan(each) for each in operands if np.isnan(each.min())):
            values = np.where(gaps, np.nan, values)
        return values

    return apply


def _comparison(sign: str, holds: Callable[..., Any]) -> Function:
    """A comparison that overlooks rounding, as in a spreadsheet: 0.1 + 0.2 = 0.3."""
    return _test(
        sign,
        lambda a, b: holds(a, b, np.minimum(abs(b) * 2.0**-48, 0.25)),
        f"{{0}}{sign.replace('!=', '<>')}{{1}}",
        f"order({{0}}, {{1}}) {'==' if sign == '=' else sign} 0",
    )


def _rounded(x: Floats, digits: Floats) -> Any:
    """Round halves away from 0, even one that binary holds as a shade less, such as 1.005."""
    up, down = (10 ** np.trunc(np.maximum(each, 0)) for each in (digits, -digits))
    size = abs(x) * up / down
    return np.copysign(np.floor(size + 0.5 + np.minimum(size * 1e-15, 1e-4)) * down / up, x)


def _year(days: Floats) -> Floats:
    years = seconds_of(days).astype("M8[s]").astype("M8[Y]").astype(np.int64) + 1970
    return np.asarray(years + 0 * days)


_FIRST_LETTER = 'FIND(CHAR(1),SUBSTITUTE(" "&{0}," ",CHAR(1),{1}))'
_EVERY = (
    *(
        _function(sign, apply, f"{{0}}{sign}{{1}}", f"{{0}} {sign} {{1}}")
        for sign, apply in zip("+-*/", (np.add, np.subtract, np.multiply, np.divide), strict=True)
    ),
    _function(
        "^",
        _with_gaps(np.power),
        "IF(AND({0}<0,{1}<>INT({1})),NA(),IF({1}=0,1,{0}^{1}))",  # it would take odd roots
        "np.power({0}, {1}, dtype=float)",
    ),
    _comparison("=", lambda a, b, slack: abs(a - b) <= slack),
    _comparison("!=", lambda a, b, slack: abs(a - b) > slack),
    _comparison("<", lambda a, b, slack: a < b - slack),
    _comparison("<=", lambda a, b, slack: a <= b + slack),
    _comparison(">", lambda a, b, slack: a > b + slack),
    _comparison(">=", lambda a, b, slack: a >= b - slack),
    _test("same", np.equal, "EXACT(LOWER({0}),LOWER({1}))", "same({0}, {1})"),
    _test("and", lambda a, b: (a != 0) & (b != 0), "AND({0},{1})", "both({0}, {1})"),
    _test("or", lambda a, b: (a != 0) | (b != 0), "OR({0},{1})", "either({0}, {1})"),
    _function("log", np.log, "LN({0})", "np.log({0}, dtype=float)"),
    _function("log1p", np.log1p, "LN(1+{0})", "np.log1p({0}, dtype=float)"),
    _function("exp", np.exp, "EXP({0})", "np.exp({0}, dtype=float)"),
    _function("sqrt", np.sqrt, "SQRT({0})", "np.sqrt({0}, dtype=float)"),
    _function("abs", np.abs, "ABS({0})", "abs({0})"),
    _function("round", _rounded, "ROUND({0},{1})", "rounded({0}, {1})"),
    _function("min", np.minimum, "MIN({0},{1})", "min({0}, {1})"),
    _function("max", np.maximum, "MAX({0},{1})", "max({0}, {1})"),
    _function(
        "if",
        lambda test, a, b: np.where(test != 0, a, b) + 0 * test,
        "IF({0},{1},{2})",
        "{1} if {0} else {2}",
    ),
    _function("year", _year, f"YEAR({{0}}+{_LATER})-2000", "moment({0}).year"),
    _function("month", MONTH.of, f"MONTH({{0}}+{_LATER})", "moment({0}).month"),
    _function(
        "word",
        np.positive,  # it works on the levels, and not on the rows
        f'MID({{0}},{_FIRST_LETTER},FIND(" ",{{0}}&" ",{_FIRST_LETTER})-{_FIRST_LETTER})',
        "word({0}, {1})",
    ),
)
_UNBOUNDED = {*"+-*/^", "log", "log1p", "exp", "round"}
FUNCTIONS = {each.text: each for each in _EVERY}


def kind_of(tree: Expression) -> Kind:
    """The kind of a formula's values. A date plus days is a date; elsewhere it is its days."""
    if not isinstance(tree, Operation):
        plain = {str: Kind.TEXT, Day: Kind.DATE}.get(type(tree), Kind.NUMBER)
        return tree.kind if isinstance(tree, Input) else plain
    name, kinds = tree.operator.text, [*map(kind_of, tree.operands[-2:])]
    if name in ("word", "if", "min", "max"):
        return kinds[0] if name == "word" or kinds[0] is kinds[1] else Kind.NUMBER
    moved = kinds.count(Kind.DATE) == 1 and (name == "+" or (name, kinds[0]) == ("-", Kind.DATE))
    return Kind.DATE if moved else Kind.NUMBER


class _Evaluator:
    """A compiler of trees to numpy. A text is a code, shared by spellings that fold alike."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._columns = columns
        self.texts: dict[str, tuple[int, str]] = {}

    def _code(self, text: str) -> float:
        return self.texts.setdefault(fold(text), (len(self.texts), text))[0] if text else np.nan

    def _recoded(self, codes: Callable[[slice], Any], texts: list[str]) -> Callable[[slice], Any]:
        new = np.array([*map(self._code, texts), np.nan])
        return lambda rows: new.take(np.fmin(codes(rows), len(texts)).astype(np.intp))

    def compiled(self, tree: Expression, into: Floats | None = None) -> Callable[[slice], Any]:
        """A function of rows. Its last step may write `into` the column, infinities and all."""
        match tree:
            case Input(name, Kind.TEXT):
                text = as_text(self._columns[name])
                return self._recoded(text.values.__getitem__, [*text.levels])
            case Input(name):
                return self._columns[name].values.__getitem__
            case Operation(Function("word"), (of, place)):
                codes = self.compiled(of)
                words = ["".join(t.split()[place - 1 : place]) for _, t in self.texts.values()]
                return self._recoded(codes, words)
            case Operation(Function(name, apply=apply), operands):
                parts = [*map(self.compiled, operands)]
                if into is not None and isinstance(apply, np.ufunc):
                    return lambda rows: apply(*(part(rows) for part in parts), out=into[rows])
                finite = _finite if name in _UNBOUNDED else np.asarray
                return lambda rows: finite(apply(*(part(rows) for part in parts)))
        value = np.float64(self._code(tree) if isinstance(tree, str) else tree)  # type: ignore[arg-type]
        return lambda rows: value


def _finite(values: Floats) -> Floats:
    return np.where(infinite, np.nan, values) if (infinite := np.isinf(values)).any() else values


@np.errstate(all="ignore")
def computed(name: str, tree: Expression, columns: Mapping[str, Column], rows: int) -> Column:
    evaluator, values, kind = _Evaluator(columns), np.empty(rows), kind_of(tree)
    work, ends, gaps = evaluator.compiled(tree, values), [np.nan], 0
    for first in range(0, rows, _BLOCK_ROWS):
        block = values[which := slice(first, first + _BLOCK_ROWS)]
        block[:] = work(which)
        low, high = block.min(), block.max()
        if not -np.inf < low <= high < np.inf:
            block[:] = _finite(block)
            low, high = np.fmin.reduce(block), np.fmax.reduce(block)
            gaps += int(np.count_nonzero(np.isnan(block)))
        ends += low, high
    if kind is not Kind.TEXT:
        return Column(
            name, kind, values, gaps, float(np.fmin.reduce(ends)), float(np.fmax.reduce(ends))
        )
    codes = np.fmin(values, len(evaluator.texts)).astype(np.intp)
    counts = np.bincount(codes, minlength=len(evaluator.texts) + 1)
    found = {code: text for _, (code, text) in sorted(evaluator.texts.items()) if counts[code]}
    places = np.full(len(counts), np.nan)
    places[[*found]] = np.arange(len(found))
    return Column(name, kind, places[codes], gaps, 0, len(found) - 1, (*found.values(),))
