"""A stretch of one column, with its cells sorted by shape."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.arrays import Flags, Ints
from explorer.tables.values.forms import Form, Sign, form_of, shapes_of
from explorer.tables.values.numerals import MARKS, Characters, Numeral, characters_of


@dataclass(frozen=True)
class Vocabulary:
    """What holds for every cell of a file. The markers are in folded case."""

    missing: Collection[str] = ()
    zero: Collection[str] = ()
    exact_text: bool = False


@dataclass(frozen=True, eq=False)
class Alike:
    """Distinct texts of one form."""

    texts: list[str]  # of the whole stretch
    places: Ints  # among them

    def text(self, at: int) -> str:
        return self.texts[int(self.places[at])]

    @cached_property
    def characters(self) -> Characters:
        texts = self.texts
        whole = len(self.places) == len(texts)
        return characters_of(texts if whole else [texts[at] for at in self.places.tolist()])


class Cells:
    """A stretch of one column, as its distinct texts and each row's place among them."""

    def __init__(
        self, raw: NDArray[Any], vocabulary: Vocabulary, typed: Flags | None = None
    ) -> None:
        """`typed` is for a format with true numbers: it marks those typed as text instead."""
        self.vocabulary = vocabulary
        self.codes, distinct = pd.factorize(raw)
        self._stored: Flags | None = None
        if typed is not None:
            self.codes, pairs = pd.factorize(2 * self.codes + typed)
            distinct, self._stored = distinct[pairs // 2], pairs % 2 == 0
        self.texts: list[str] = list(map(str.strip, distinct.tolist()))
        if missing := vocabulary.missing:
            self.texts = ["" if text.casefold() in missing else text for text in self.texts]
        self.counts: Ints = np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def by_form(self) -> list[tuple[Form, Alike]]:
        shape_of, shapes = pd.factorize(np.array(self._shapes(), object))
        stored = np.zeros(len(shapes), bool)
        if self._stored is not None:
            shape_of, pairs = pd.factorize(2 * shape_of + self._stored)
            shapes, stored = shapes[pairs // 2], pairs % 2 == 1
        forms = list(map(self._form, shapes, stored.tolist()))
        # Every word has a shape of its own, and all of them make one group.
        keys = [form if isinstance(form, Sign) else at for at, form in enumerate(forms)]
        firsts: dict[object, int] = {}
        group_of = np.array([firsts.setdefault(key, at) for at, key in enumerate(keys)])[shape_of]
        order = np.argsort(group_of, kind="stable")
        ends = np.cumsum(np.bincount(group_of)).tolist()
        return [
            (forms[at], Alike(self.texts, order[ends[at - 1] if at else 0 : ends[at]]))
            for at in firsts.values()
        ]

    def _form(self, shape: str, stored: bool) -> Form:
        form = Sign.NIL if shape == "0" else form_of(shape)
        if stored and isinstance(form, Numeral):
            return replace(form, marks=MARKS, ambiguous="", stored=True)
        return form

    def _shapes(self) -> list[str]:
        """With 0, which no shape has, for a mark that stands for zero."""
        shapes = shapes_of(self.texts)
        if zero := self.vocabulary.zero:
            pairs = zip(self.texts, shapes, strict=True)
            return ["0" if text.casefold() in zero else shape for text, shape in pairs]
        return shapes
