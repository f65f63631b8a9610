"""A formula's text → its expression tree, or an error that points at a place in it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, reduce

from explorer.messages import Message, UserError, joined, parse_number, say, shortened
from explorer.messages.numbers import looks_grouped
from explorer.notation import Operation
from explorer.study.data.filters import parse_moment
from explorer.study.data.formulas.functions import FUNCTIONS, Day, kind_of
from explorer.study.data.terms.expression import Expression, Input, inputs_of
from explorer.tables.options import Kind
from explorer.tables.table import find_name

MAX_LETTERS, MAX_DEPTH = 1_000, 80
_MAX_TEXT = 255  # Excel's limit
_ONE, _SEVERAL = range(1, 2), range(2, MAX_DEPTH)
# How each function is written, and how many values it takes.
CALLS = {
    **{name: (f"{name}(x)", _ONE) for name in ("log", "log1p", "exp", "sqrt", "abs")},
    **{name: (f"{name}(a, b)", _SEVERAL) for name in ("min", "max")},
    **{name: (f"{name}(d)", _ONE) for name in ("year", "month")},
    "round": ("round(x, 2)", range(1, 3)),
    "if": ("if(x > 0, a, b)", range(3, 4)),
    "word": ('word("a b", 1)', range(2, 3)),
}
_NOT, _COMPARED, _SIGNED = 3, 4, 7
_BINDING = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
_BINDING |= dict.fromkeys(("=", "!=", "<", "<=", ">", ">="), _COMPARED)
_SIGNS = {"−": "-", "×": "*", "÷": "/", "≠": "!=", "≤": "<=", "≥": ">="}
_KEYWORDS = "and", "or", "not"
WORD = r"[^\W\d][\w.\u0300-\u036f]*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<call>(?!(?i:and|or|not)\b){WORD})(?=\s*\()|(?P<word>{WORD})"
    r'|\[(?P<name>(?:[^\]]|\]\])*)\]|["“](?P<text>(?:[^"”]|"")*)["”]|(?P<sign>[<>!]=|\S)'
)


class FormulaError(UserError):
    def __init__(self, cause: Message, text: str, at: int) -> None:
        before, after = text[:at], text[at:]
        place = "…" * (at > 20) + before[-20:] + "▸" + after[:20] + "…" * (len(after) > 20)
        super().__init__(joined(cause, say("Here: {place}", place=place)))
        self.at = at


@dataclass(frozen=True)
class _Token:
    kind: str  # of a sign or a keyword, that itself
    value: str
    start: int
    end: int


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for found in _TOKEN.finditer(text):
        kind, value = str(found.lastgroup), found[str(found.lastgroup)]
        if kind == "sign" or (kind == "word" and value.lower() in _KEYWORDS):
            kind = _SIGNS.get(value, value.lower())
        value = value.replace(*{"name": ("]]", "]"), "text": ('""', '"')}.get(kind, ("", "")))
        tokens.append(_Token("name" if kind == "word" else kind, value, *found.span()))
    return [*tokens, _Token("end", "", len(text), len(text))]


class _Parser:
    """A precedence-climbing parser of one formula."""

    def __init__(self, text: str, kinds: Mapping[str, Kind], typed: bool) -> None:
        self._text, self._kinds, self._typed = text, kinds, typed
        self._left = self._with_decimal_commas(_tokens(text))[::-1]
        self._depths: dict[int, int] = {}  # by the id of an operation

    def _error(self, token: _Token, cause: Message) -> FormulaError:
        return FormulaError(cause, self._text, token.start)

    def _with_decimal_commas(self, tokens: list[_Token]) -> list[_Token]:
        """Join digits across a comma, unless a function needs that comma to part its values."""
        groups: list[tuple[range, list[int]]] = [(_ONE, [])]
        open_groups = groups[:]
        for at, token in enumerate(tokens):
            if token.kind == "(":
                called = tokens[at - 1].value.lower() if tokens[at - 1].kind == "call" else ""
                groups.append((CALLS.get(called, ("", _ONE))[1], []))
                open_groups.append(groups[-1])
            elif token.kind == ")" and open_groups[1:]:
                open_groups.pop()
            elif token.kind in (",", ";"):
                open_groups[-1][1].append(at)
        decimal = []
        for counts, marks in groups:
            tight = [at for at in marks if self._is_between_digits(*tokens[at - 1 : at + 2])]
            parting = [
                n for n in range(len(tight) + 1) if len(marks) - len(tight) + n + 1 in counts
            ]
            if parting == [0] or any(tokens[at].kind == ";" for at in marks):
                decimal += tight
            elif parting not in ([], [len(tight)]):
                doubt = say(
                    "This comma could be a decimal mark, or could part two values. Part values "
                    "with “;”, or write the decimal with a point."
                )
                raise self._error(tokens[tight[0]], doubt)
        for at in sorted(decimal, reverse=True):
            start, end = tokens[at - 1].start, tokens[at + 1].end
            tokens[at - 1 : at + 2] = [_Token("number", self._text[start:end], start, end)]
        return tokens

    def _is_between_digits(self, *three: _Token) -> bool:
        numbers = [each.kind for each in three] == ["number", ",", "number"]
        spelled = self._text[three[0].start : three[2].end] if numbers else ""
        return bool(re.fullmatch(r"\d+,\d+([eE].*)?", spelled))

    def whole(self) -> Expression:
        tree = self._expression(0, 0)
        self._expect("end", say("An operator, such as + or *, is expected."))
        return tree

    def _expect(self, kind: str, cause: Message) -> None:
        if (token := self._left.pop()).kind != kind:
            raise self._error(token, cause)

    def _expression(self, floor: int, depth: int) -> Expression:
        self._check_depth(self._left[-1], depth)
        tree = self._operand(depth + 1)
        while (binding := _BINDING.get(self._left[-1].kind, 0)) > floor:
            sign = self._left.pop()
            right = self._expression(_SIGNED if sign.kind == "^" else binding, depth + 1)
            if binding == _BINDING.get(self._left[-1].kind) == _COMPARED:
                raise self._error(self._left[-1], say("Join two tests with “and”."))
            tree = self._made(sign, sign.kind, tree, right)
        return tree

    def _check_depth(self, token: _Token, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._error(token, say("A formula may be {limit} steps deep.", limit=MAX_DEPTH))

    def _operand(self, depth: int) -> Expression:
        match (token := self._left.pop()).kind:
            case "number":
                value = parse_number(token.value)
                if value is None or (self._typed and looks_grouped(token.value)):
                    raise self._error(token, say("Write a finite number, with no thousands mark."))
                return value
            case "text":
                if 0 < len(text := " ".join(token.value.split())) <= _MAX_TEXT:
                    return text
                raise self._error(token, say("A text takes 1 to {limit} letters.", limit=_MAX_TEXT))
            case "name":
                return self._column(token)
            case "-" | "+":
                return self._made(token, token.kind, 0.0, self._expression(_SIGNED, depth))
            case "not":
                return self._made(token, "=", self._expression(_NOT, depth), 0.0)
            case "(":
                tree = self._expression(0, depth)
                self._expect(")", say("A closing bracket is expected."))
                return tree
            case "call":
                return self._call(token, depth)
            case '"' | "“" | "[":
                raise self._error(token, say("This is opened, and never closed."))
        raise self._error(token, say('A number, a column or a "text" is expected.'))

    def _column(self, token: _Token) -> Input:
        names = [*self._kinds]
        if (at := find_name(names, token.value)) is not None:
            return Input(names[at], self._kinds[names[at]])
        raise self._unknown(token, say("There is no column “{name}”.", name=shortened(token.value)))

    def _unknown(self, token: _Token, cause: Message) -> FormulaError:
        begun = [n for n in self._kinds if self._text.startswith(n, token.start) and n[1:]]
        alike = [max(begun, key=len)] if begun else get_close_matches(token.value, self._kinds, 1)
        hints = (say("Did you mean {name}?", name=spelled(name)) for name in alike)
        return self._error(token, reduce(joined, hints, cause))

    def _call(self, token: _Token, depth: int) -> Expression:
        if (name := token.value.lower()) not in CALLS:
            raise self._unknown(token, say("The functions are: {names}.", names=", ".join(CALLS)))
        (example, counts), operands = CALLS[name], list[Expression]()
        while not operands or self._left[-1].kind in (",", ";"):
            self._left.pop()
            operands.append(self._expression(0, depth))
        self._expect(")", say("A closing bracket is expected."))
        last = operands[-1]
        counted = isinstance(last, float) and last.is_integer() and 1 <= last <= MAX_LETTERS
        if len(operands) not in counts or (name == "word" and not counted):
            raise self._error(token, say("Write it as in {example}.", example=example))
        if counts is _SEVERAL:
            return reduce(lambda a, b: self._made(token, name, a, b), operands)
        if name == "word":
            operands[1] = int(last)  # type: ignore[arg-type]
        return self._made(token, name, *operands, *[0.0] * (name == "round" and not operands[1:]))

    def _made(self, token: _Token, name: str, *operands: Expression) -> Operation:
        """An operation, once its operands are of the kinds that it takes."""
        if Kind.DATE in map(kind_of, operands):  # beside a date, "2024-12-31" is one too
            try:
                operands = (*(Day(parse_moment(x, x)) if type(x) is str else x for x in operands),)
            except UserError as error:
                raise self._error(token, say('Write a date as "2024-12-31".')) from error
        texts = [kind_of(each) is Kind.TEXT for each in operands]
        if name in ("=", "!=") and all(texts):
            same = self._deepened(token, FUNCTIONS["same"](*operands))
            return same if name == "=" else self._made(token, "=", same, 0.0)
        if name in ("year", "month") and kind_of(operands[0]) is not Kind.DATE:
            raise self._error(token, say("“{name}” needs a date.", name=name))
        if name == "word" and not texts[0]:
            raise self._error(token, say("“{name}” needs a text.", name=name))
        if any(texts) and name != "word" and (name, texts) != ("if", [False, True, True]):
            mixed = say("Text cannot be calculated with, or be mixed with numbers.")
            raise self._error(token, mixed)
        return self._deepened(token, FUNCTIONS[name](*operands))

    def _deepened(self, token: _Token, tree: Operation) -> Operation:
        self._depths[id(tree)] = 1 + max(self._depths.get(id(each), 0) for each in tree.operands)
        self._check_depth(token, self._depths[id(tree)])
        return tree


@dataclass(frozen=True)
class NewColumn:
    name: str
    text: str
    tree: Expression

    @cached_property
    def reads(self) -> tuple[str, ...]:
        return (*dict.fromkeys(each.column for each in inputs_of(self.tree)),)


def parsed(name: str, text: str, kinds: Mapping[str, Kind], typed: bool = False) -> NewColumn:
    """Parse a formula. One that was just `typed` may not have this language's thousands mark."""
    if len(text) > MAX_LETTERS:
        too_long = say("A formula takes up to {limit} letters.", limit=MAX_LETTERS)
        raise FormulaError(too_long, text, MAX_LETTERS)
    return NewColumn(name, text, _Parser(text, kinds, typed).whole())


def lineage(new: Iterable[NewColumn], names: Iterable[str]) -> tuple[str, ...]:
    """These columns, and all that they are computed from."""
    found = dict.fromkeys(names)
    for each in [*new][::-1]:
        found |= dict.fromkeys(each.reads if each.name in found else ())
    return (*found,)


def spelled(name: str) -> str:
    """A column's name, as a formula writes it."""
    plain = re.fullmatch(WORD, name) and name.lower() not in _KEYWORDS
    return name if plain else f"[{name.replace(']', ']]')}]"


def reworded(new: NewColumn, names: Mapping[str, str]) -> str:
    """A formula's text, under other names for its columns."""
    text = new.text
    for token in _tokens(text)[::-1]:
        at = find_name(new.reads, token.value) if token.kind == "name" else None
        if at is not None and (name := names.get(new.reads[at], new.reads[at])) != new.reads[at]:
            text = text[: token.start] + spelled(name) + text[token.end :]
    return text
