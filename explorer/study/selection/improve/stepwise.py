"""One change at a time, the best first, for as long as a change is clearly more than chance."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from explorer.progress import Progress
from explorer.study.selection.improve.formula import Formula, Use
from explorer.study.selection.improve.screening import Screen
from explorer.study.selection.improve.space import Space

MOST_STEPS = 15
MOST_PAIRED = 20  # features: the pairs grow with their square
MOST_PRODUCTS = 8  # terms of one interaction
_FALSE_STEPS = 0.005  # the chance that any of a round's changes passes, where none is of use
_LEAST_STEP = 0.004  # of the error
_TERM_COST = 0.001  # of the error, so that of two changes that gain alike the shorter wins

Move = Use | tuple[str, str]  # a column in a new form, or an interaction


def climb(
    space: Space, start: Formula, scale: str | None, columns: Sequence[str], progress: Progress
) -> tuple[Formula, Formula]:
    """The formulas after one step and after the last. Only these columns are changed or added."""
    search = _Search(space, start, scale, progress)
    while search.round(columns):
        pass
    path = search.path or [start]
    return search.pruned(path[0]), search.pruned(path[-1])


def new_pairs(space: Space, formula: Formula, screen: Screen) -> Iterator[tuple[str, str]]:
    """The interactions worth trying: among the strongest features, and of few terms."""
    sizes = {use: space.columns((use.factor,)).shape[1] for use in formula.uses}
    narrow = [use for use in sizes if 0 < sizes[use] <= MOST_PRODUCTS]
    strongest = sorted(narrow, key=lambda use: -screen.strength((use,)))[:MOST_PAIRED]
    taken = {*map(frozenset, formula.pairs)}
    for a, b in combinations([use for use in narrow if use in strongest], 2):
        if sizes[a] * sizes[b] <= MOST_PRODUCTS and {a.column, b.column} not in taken:
            yield a.column, b.column


class _Search:
    def __init__(self, space: Space, start: Formula, scale: str | None, progress: Progress) -> None:
        self._space, self._start, self._scale, self._progress = space, start, scale, progress
        self.path: list[Formula] = []
        self._stand_at(start)

    def round(self, columns: Sequence[str]) -> bool:
        """Scores every move. A step seldom raises another's score, so only the best are redone."""
        moves, before = [*self._moves(columns)], len(self.path)
        most_chance = _FALSE_STEPS / max(1, len(moves))
        queue = [(-np.inf, place, -1) for place in range(len(moves))]
        while queue and len(self.path) < MOST_STEPS:
            self._progress(len(self.path) / MOST_STEPS)
            _, place, scored_at = heapq.heappop(queue)
            formula = self._after(moves[place])
            if scored_at == len(self.path):
                self.path.append(formula)
                self._stand_at(formula)
            elif (score := self._score(formula, most_chance)) >= _LEAST_STEP:
                heapq.heappush(queue, (-score, place, len(self.path)))
        return before < len(self.path) < MOST_STEPS

    def pruned(self, formula: Formula) -> Formula:
        """Drops what later steps have made needless, or a lower degree does as well."""
        moves: list[Move] = [*formula.pairs, *formula.uses]
        for move in moves:
            while simpler := self._simpler(formula, move):
                self._progress(1.0)
                self._stand_at(simpler)
                if self._score(formula, _FALSE_STEPS) >= _LEAST_STEP:
                    break
                formula = simpler
        return formula

    def _simpler(self, formula: Formula, move: Move) -> Formula | None:
        """One step back towards the start, for this column or pair."""
        if not isinstance(move, Use):
            added = move in formula.pairs and move not in self._start.pairs
            return formula.unpairing(move) if added else None
        name = move.column
        use, first = formula.by_column.get(name), self._start.by_column.get(name)
        if use is None or use == first:
            return None
        plain = first or self._space.forms(name)[0]
        if use.degree > plain.degree:
            return formula.using(use._replace(degree=use.degree - 1))
        if use != plain:
            return formula.using(plain)
        return None if any(name in pair for pair in formula.pairs) else formula.without(name)

    def _stand_at(self, formula: Formula) -> None:
        self._formula = formula
        self._fit = self._space.screen(formula, self._scale)

    def _moves(self, columns: Sequence[str]) -> Iterator[Move]:
        for name in columns:
            yield from self._space.forms(name)
        yield from new_pairs(self._space, self._formula, self._fit)

    def _after(self, move: Move) -> Formula:
        """A date's trend and the parts of its calendar change apart."""
        if not isinstance(move, Use):
            return self._formula.pairing(move)
        if now := self._formula.by_column.get(move.column):
            calendar = (*dict.fromkeys((*now.calendar, *move.calendar)),)
            move = (now if move.calendar else move)._replace(calendar=calendar)
        return self._formula.using(move)

    def _score(self, formula: Formula, most_chance: float) -> float:
        gain = self._space.gain(self._fit, self._formula, formula, most_chance)
        return gain.share - _TERM_COST * gain.terms
