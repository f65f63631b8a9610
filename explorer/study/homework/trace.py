"""Reads what a program printed as it descended: a table, log lines, or a bare list of J."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import islice

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import UserError, say
from explorer.progress import unwatched
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

MOST_LETTERS, MOST_EPOCHS = 20_000_000, 1_000_000

Key = int | str  # the index of a θ, or one of these
_EPOCH, _COST, _BIAS, _VECTOR = "epoch", "J", "b", "θ"
_LISTED = _EPOCH, _COST  # a bare number after one of these is a J
_NAMES = {
    _EPOCH: r"[eé]po(chs?|cas?)\w*|iter\w*|steps?|passos?|it|[ikt]",
    _COST: r"(train\w*_)?(j|costs?|loss|losses|custos?|perda|mse|error?)(_\w+)?",
    _BIAS: r"b|bias|intercepto?",
    _VECTOR: r"(?:th?etas?|θ|th|t|beta|b|w|m|weights?|pesos?|coef[a-z]*|slope)_?(\d{0,4})",
}
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?|(nan|inf|infinity)\b)")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|\w+")
_COMMA_NUMBER = re.compile(r"(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?")
_SEPARATOR = re.compile(r"[,;\t|]")
_REWRITES = {
    r"(?s)\.\.\.,?\s+[-\d][^\[\]]{0,400}\]": "]",  # numpy has left out the middle of a long list
    r"\b(np\.float\d+|array|tensor)\(|dtype=[\w.]+|\((theta|θ|w, ?b)\)": "",
    r"(?m)^ *\[\d+\] (?=[-\d ])": "",  # R numbers its lines
    r"\b(theta|θ|w)(?:[\[(](\d+)[\])]| (\d)(?= *[:=]))": r"\1\2\3",
    r"(?<=\d)(/| of | de )\d+": "",  # Epoch 3/100
    r"\b(\d+) (iterations|epochs|iterações|épocas)": r"\2 \1",
}


@dataclass(frozen=True, eq=False)
class Printed:
    """Numbers in the order of their epochs."""

    epochs: Ints
    values: Floats
    slack: Floats  # half a unit of each one's last digit
    places: Ints  # which θ each is; unused for J

    def __len__(self) -> int:
        return len(self.epochs)

    def __getitem__(self, which: slice | Ints) -> "Printed":
        return Printed(*(array[which] for array in vars(self).values()))


@dataclass(frozen=True, eq=False)
class Trace:
    costs: Printed
    thetas: Printed
    numbered: bool  # whether the epochs were printed, and not just counted

    def __len__(self) -> int:
        return len(self.costs) + len(self.thetas)

    def renumbered(self, first: int, every: int) -> "Trace":
        costs, thetas = (replace(p, epochs=first + every * p.epochs) for p in self.parts)
        return Trace(costs, thetas, True)

    @property
    def parts(self) -> tuple[Printed, Printed]:
        return self.costs, self.thetas

    @property
    def epochs(self) -> Ints:
        return np.union1d(self.costs.epochs, self.thetas.epochs)


def text_of(source: Source) -> str:
    """A file's text. A workbook's is that of its first sheet."""
    from explorer.tables.io.formats import open_contents

    if source.content is None:
        raise _too_long()
    pieces = open_contents(source, ReadOptions(), unwatched).text.pieces(MOST_LETTERS, 1)
    return "".join(piece for piece, _share in islice(pieces, 2))


def read_trace(text: str) -> Trace:
    if len(text) > MOST_LETTERS:
        raise _too_long()
    lines = [line for line in _plain(text).splitlines() if _TOKEN.search(line)]
    pairs = [*(_table(lines) or _log(lines))]
    numbered = any(key == _EPOCH for key, _text in pairs)
    records = [each for each in _records(pairs, numbered) if each.keys() - {_EPOCH}]
    if not records:
        raise UserError(
            say(
                "No J or θ was found. Give a table with columns such as epoch, J, theta0 and "
                "theta1, or lines such as “Iteration 100: Cost 5.31”."
            )
        )
    epochs = np.array([float(each.get(_EPOCH, at)) for at, each in enumerate(records)])
    if not (epochs[0] >= 0 and (np.diff(epochs) > 0).all() and (epochs == epochs.round()).all()):
        raise UserError(say("The epochs must be whole numbers that rise. Give one run at a time."))
    if epochs[-1] > MOST_EPOCHS:
        raise _too_long()
    # What the first record lacks is from a closing line, such as “Final θ”, of no known epoch.
    indices = sorted(key for key in records[0] if isinstance(key, int))
    places: dict[Key, int] = {index: index for index in indices}
    if _BIAS in records[0]:
        places = {_BIAS: 0} | {index: place for place, index in enumerate(indices, 1)}

    def printed(keys: dict[Key, int]) -> Printed:
        cells = [
            (epoch, float(text), _slack(text), place)
            for epoch, record in zip(epochs, records, strict=True)
            for place, text in sorted((keys[key], record[key]) for key in record if key in keys)
        ]
        rows = np.reshape(cells, (-1, 4))
        return Printed(rows[:, 0].astype(int), rows[:, 1], rows[:, 2], rows[:, 3].astype(int))

    return Trace(printed({_COST: 0}), printed(places), numbered)


def _too_long() -> UserError:
    limits = {"epochs": MOST_EPOCHS, "size": MOST_LETTERS // 10**6}
    return UserError(say("A check takes up to {epochs} epochs, in up to {size} MB.", **limits))


def _slack(text: str) -> float:
    last = Decimal(text).as_tuple().exponent
    return float(f"0.5e{last}") if math.isfinite(float(text)) else 0.0


def _plain(text: str) -> str:
    """The text in lower case, with decimal points, and without what only looks like a number."""
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-")
    text = re.sub(r'"(-?\d+),(\d+(e[-+]?\d+)?)"', r"\1.\2", text)
    for pattern, plain in _REWRITES.items():
        text = re.sub(pattern, plain, text)
    numbers = re.findall(r"(?<!\d)\d+(?:[.,]\d+)+", text)
    commas = any("," in each for each in numbers) and all(map(_COMMA_NUMBER.fullmatch, numbers))
    if commas and not re.search(r'[a-zθ]\d*"?,"?[a-zθ]', text):  # unless they part a header
        return re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: "." * (mark[0] == ","), text)
    return re.sub(r"(?<=[a-z:=] )-?\d{1,3}(,\d{3})+\b", lambda n: n[0].replace(",", ""), text)


def _tokens(text: str) -> list[str]:
    return [found[0] for found in _TOKEN.finditer(text)]


@lru_cache
def _key(word: str) -> Key | None:
    for key, pattern in _NAMES.items():
        if found := re.fullmatch(pattern, word):
            return int(found[1]) if key == _VECTOR and found[1] else key
    return None


def _table(lines: list[str]) -> list[tuple[Key, str]]:
    """The cells under a header, or of rows of epoch and J. None, where the text is no table."""
    bare = [all(map(_NUMBER.fullmatch, _tokens(line))) for line in lines]
    rows = [line for line, plain in zip(lines, bare, strict=True) if plain]
    if 2 * len(rows) < len(lines) - 1 or not rows:
        return []
    above = lines[first - 1] if (first := bare.index(True)) else ""
    above = re.sub(r"(?<=theta) (?=\d\b)", "", above)
    if any(map(_NUMBER.fullmatch, _tokens(above))) or ("[" in rows[0][:1] and not above):
        return []
    width, cells = len(_tokens(rows[0])), _SEPARATOR.split(above)
    parted = len(cells) > 1 and len(cells) == len(_SEPARATOR.split(rows[0]))
    keys: list[Key | None] = [*map(_heading, cells if parted else _tokens(above))]
    if all(key is None for key in keys):
        if width > 2 and len(rows) > 1:
            raise UserError(say("Name the columns on a first line, such as: epoch J theta0 theta1"))
        parted, keys = False, [_EPOCH, _COST] if width == 2 and len(rows) > 1 else []
    if len(keys) == width - 1 > 0 and not parted:  # pandas prints no name over its index
        keys.insert(0, None)
    if len(keys) < 2:
        return []
    pairs: list[tuple[Key, str]] = []
    for row in rows:
        texts = map(_tokens, _SEPARATOR.split(row)) if parted else ([t] for t in _tokens(row))
        named = [(key, t[0]) for key, t in zip(keys, texts, strict=False) if t and key is not None]
        pairs += sorted(named, key=lambda pair: pair[0] != _EPOCH)
    return [(1 if key == _VECTOR else key, text) for key, text in pairs]


def _heading(cell: str) -> Key | None:
    return next((key for key in map(_key, _tokens(cell)) if key is not None), None)


def _log(lines: list[str]) -> Iterator[tuple[Key, str]]:
    """Each number with the name before it. A list of numbers with no name is of J."""
    named: list[Key] = []  # still without their numbers, as in “Cost after epoch 3: 0.5”
    following: Key | None = _COST  # of a number that has no name of its own
    for line in lines:
        for place, token in enumerate(_tokens(line)):
            if _NUMBER.fullmatch(token):
                named.sort(key=lambda name: name != _EPOCH)
                key = named.pop(0) if named else following
                if key is not None:
                    yield (key := 0 if key == _VECTOR else key), token
                following = key + 1 if isinstance(key, int) else _COST if key in _LISTED else None
            else:
                named, following = named if place else [], None
                if (key := _key(token)) is not None and key not in named:
                    named.append(key)
        following = following if following is not None or named else _COST


def _records(pairs: Iterable[tuple[Key, str]], numbered: bool) -> list[dict[Key, str]]:
    records: list[dict[Key, str]] = [] if numbered else [{}]
    for key, text in pairs:
        if numbered:
            begins = key == _EPOCH and not (records and records[-1][_EPOCH] == text)
        else:
            begins = key in records[-1]
        if begins:
            records.append({})
        if records:
            records[-1].setdefault(key, text)
    return records
