"""What a check says, and the changes that it would have tried."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from explorer.messages import Message, listed
from explorer.study.charts.chart import Chart
from explorer.study.charts.checks import LeastSquaresFit
from explorer.study.charts.residuals import against_fitted
from explorer.study.data.selection import Selection
from explorer.study.data.shaping import transformed
from explorer.study.data.terms import TRANSFORMS
from explorer.study.run import Moment, Run

# Each test fails a well-specified model this seldom, and must find a fault large enough to matter.
FALSE_ALARMS = 0.002


class Standing(Enum):
    FINE = auto()
    WARNING = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Idea:
    """Another model. It is suggested only once it has been measured."""

    name: Message
    selection: Selection
    rivals: object = None  # of the ideas that share this, only the best is suggested
    simplifies: bool = False  # then it need not lower the error, only not raise it
    penalty: str | None = None
    leaves_out: tuple[int, ...] = ()  # rows of the table


@dataclass(frozen=True, eq=False)
class Finding:
    standing: Standing
    brief: Message
    sentence: Message
    views: Mapping[str, Callable[[Moment], Chart]] = field(
        default_factory=lambda: {"": against_fitted}
    )  # the most telling first
    view_titles: Mapping[str, Message] = field(default_factory=dict)  # where the key will not do
    ideas: tuple[Idea, ...] = ()
    gain: float = 0.0  # the share of the error that a remedy is likely to remove
    first_suspect: bool = False  # what the other checks see may be only the doing of this
    rows: tuple[int, ...] = ()  # of the table, that the sentence is about

    @property
    def warns(self) -> bool:
        return self.standing is Standing.WARNING

    def chart(self, run: Run, view: str | None = None) -> Chart:
        draw = self.views.get(view or "") or next(iter(self.views.values()))
        with np.errstate(all="ignore"):
            return draw(LeastSquaresFit(run, 0))


def rescalings(selection: Selection, column: str, rivals: object) -> list[Idea]:
    """A log or a square root of a column that has neither."""
    if column in dict(selection.transform):
        return []
    return [
        Idea(listed(TRANSFORMS[key].of(column)), transformed(selection, column, key), rivals)
        for key in ("log", "sqrt")
    ]


def target_rescalings(selection: Selection) -> tuple[Idea, ...]:
    return (*rescalings(selection, selection.target, "target"),)
