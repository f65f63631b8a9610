"""The part of a selection that the search changes, in a form that is quick to vary."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from explorer.study.data.selection import Selection


class Use(NamedTuple):
    """How one column enters a model."""

    column: str
    transform: str | None = None
    degree: int = 1
    coded: bool = False  # numbers, taken as categories
    calendar: tuple[str, ...] = ()
    feature: bool = True  # false for a date that gives only its calendar

    @property
    def factor(self) -> "Use":
        """What it brings to an interaction."""
        return self._replace(degree=1, calendar=()) if self.feature else self


Block = tuple[Use, ...]  # the terms of one column, or the products of two columns' terms


@dataclass(frozen=True)
class Formula:
    uses: tuple[Use, ...] = ()
    pairs: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def of(selection: Selection) -> "Formula":
        transforms, powers = dict(selection.transform), dict(selection.power)
        uses = (
            Use(
                name,
                transforms.get(name),
                powers.get(name, selection.degree),
                name in selection.categories,
                tuple(part for column, part in selection.calendar if column == name),
                name in selection.features,
            )
            for name in selection.inputs
        )
        return Formula((*uses,), selection.interact)

    @cached_property
    def by_column(self) -> dict[str, Use]:
        return {use.column: use for use in self.uses}

    @cached_property
    def blocks(self) -> dict[Block, None]:
        """A set that keeps its order."""
        products = (tuple(self.by_column[name].factor for name in pair) for pair in self.pairs)
        return dict.fromkeys([*((use,) for use in self.uses), *products])

    def using(self, use: Use) -> "Formula":
        return Formula((*(self.by_column | {use.column: use}).values(),), self.pairs)

    def pairing(self, pair: tuple[str, str]) -> "Formula":
        return Formula(self.uses, (*self.pairs, pair))

    def unpairing(self, pair: tuple[str, str]) -> "Formula":
        return Formula(self.uses, tuple(each for each in self.pairs if each != pair))

    def without(self, column: str) -> "Formula":
        return Formula(tuple(use for use in self.uses if use.column != column), self.pairs)

    def selection(self, base: Selection, scale: str | None) -> Selection:
        """This formula on the rows that `base` asks for. `scale` is the target's transform."""
        order = {name: place for place, name in enumerate(base.inputs)}
        uses = sorted(self.uses, key=lambda use: order.get(use.column, len(order)))
        transforms = [*((use.column, use.transform) for use in uses), (base.target, scale)]
        return replace(
            base,
            features=tuple(use.column for use in uses if use.feature),
            transform=tuple((name, transform) for name, transform in transforms if transform),
            power=tuple((use.column, use.degree) for use in uses if use.degree != base.degree),
            categories=tuple(use.column for use in uses if use.coded),
            calendar=tuple((use.column, part) for use in uses for part in use.calendar),
            interact=self.pairs,
        )
