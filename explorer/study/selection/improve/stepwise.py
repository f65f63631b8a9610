"""One change at a time, the best first, for as long as a change is clearly more than chance."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from explorer.progress import Progress
from explorer.study.selection.improve.left_out import LeftOut
from explorer.study.selection.improve.shape import Shape, Use
from explorer.study.selection.improve.space import Space

MOST_STEPS = 15
MOST_PAIRED = 20  # features: the pairs grow with their square
_MOST_PRODUCTS = 8  # terms of one interaction
_FALSE_STEPS = 0.005  # the chance that any of a round's changes passes, where none is of use
_LEAST_STEP = 0.004  # of the error
_TERM_COST = 0.001  # of the error, so that of two changes that gain alike the shorter wins

Move = Use | tuple[str, str]  # a column in a new form, or an interaction


def climb(
    space: Space, start: Shape, scale: str | None, columns: Sequence[str], progress: Progress
) -> tuple[Shape, Shape]:
    """The shapes after one step and after the last. Only these columns are changed or added."""
    search = _Search(space, start, scale, progress)
    while search.round(columns):
        pass
    path = search.path or [start]
    return search.pruned(path[0]), search.pruned(path[-1])


class _Search:
    def __init__(self, space: Space, start: Shape, scale: str | None, progress: Progress) -> None:
        self._space, self._start, self._y, self._progress = space, start, space.y(scale), progress
        self.path: list[Shape] = []
        self._stand_at(start)

    def round(self, columns: Sequence[str]) -> bool:
        """Scores every move. A step seldom raises another's score, so only the best are redone."""
        moves, before = [*self._moves(columns)], len(self.path)
        most_chance = _FALSE_STEPS / max(1, len(moves))
        queue = [(-np.inf, place, -1) for place in range(len(moves))]
        while queue and len(self.path) < MOST_STEPS:
            self._progress(len(self.path) / MOST_STEPS)
            _, place, scored_at = heapq.heappop(queue)
            shape = self._after(moves[place])
            if scored_at == len(self.path):
                self.path.append(shape)
                self._stand_at(shape)
            elif (score := self._score(shape, most_chance)) >= _LEAST_STEP:
                heapq.heappush(queue, (-score, place, len(self.path)))
        return before < len(self.path) < MOST_STEPS

    def pruned(self, shape: Shape) -> Shape:
        """Without what later steps have made needless, or a lower degree does as well."""
        moves: list[Move] = [*shape.pairs, *shape.uses]
        for move in moves:
            while simpler := self._simpler(shape, move):
                self._progress(1.0)
                self._stand_at(simpler)
                if self._score(shape, _FALSE_STEPS) >= _LEAST_STEP:
                    break
                shape = simpler
        return shape

    def _simpler(self, shape: Shape, move: Move) -> Shape | None:
        """One step back towards the start, for this column or pair."""
        if not isinstance(move, Use):
            added = move in shape.pairs and move not in self._start.pairs
            return shape.unpairing(move) if added else None
        name = move.column
        use, first = shape.by_column.get(name), self._start.by_column.get(name)
        if use is None or use == first:
            return None
        plain = first or self._space.forms[name][0]
        if use.degree > plain.degree:
            return shape.using(use._replace(degree=use.degree - 1))
        if use != plain:
            return shape.using(plain)
        return None if any(name in pair for pair in shape.pairs) else shape.without(name)

    def _stand_at(self, shape: Shape) -> None:
        self._shape = shape
        self._fit = LeftOut({block: self._space.columns(block) for block in shape.blocks}, self._y)

    def _moves(self, columns: Sequence[str]) -> Iterator[Move]:
        for name in columns:
            yield from self._space.forms[name]
        sizes = {use: self._space.columns((use.factor,)).shape[1] for use in self._shape.uses}
        narrow = [use for use in sizes if sizes[use] <= _MOST_PRODUCTS]
        strongest = sorted(narrow, key=lambda use: -self._fit.strength((use,)))[:MOST_PAIRED]
        taken = {*map(frozenset, self._shape.pairs)}
        for a, b in combinations([use for use in narrow if use in strongest], 2):
            if sizes[a] * sizes[b] <= _MOST_PRODUCTS and {a.column, b.column} not in taken:
                yield a.column, b.column

    def _after(self, move: Move) -> Shape:
        """A date's trend and the parts of its calendar change apart."""
        if not isinstance(move, Use):
            return self._shape.pairing(move)
        if now := self._shape.by_column.get(move.column):
            calendar = (*dict.fromkeys((*now.calendar, *move.calendar)),)
            move = (now if move.calendar else move)._replace(calendar=calendar)
        return self._shape.using(move)

    def _score(self, shape: Shape, most_chance: float) -> float:
        now = self._shape.blocks
        if not (new := [self._space.columns(block) for block in shape.blocks if block not in now]):
            return 0.0
        gone = (block for block in now if block not in shape.blocks)
        gain = self._fit.gain(gone, np.column_stack(new), most_chance)
        return gain.share - _TERM_COST * gain.terms
