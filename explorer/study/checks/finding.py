"""What a check looks at, what it says, and the changes that it would have tried."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

import numpy as np

from explorer.messages import Message, listed
from explorer.model.inference.diagnosis import Diagnosis
from explorer.progress import Progress
from explorer.study.charts.chart import Chart
from explorer.study.charts.diagnostics import against_fitted
from explorer.study.data.dataset import Dataset
from explorer.study.data.selection import Selection
from explorer.study.data.shaping import transformed
from explorer.study.data.terms.kinds import Power, Product, Season
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.study.explain.statistics import FALSE_ALARMS
from explorer.study.run import Exact, Moment, Run
from explorer.study.selection.improve.space import Formula, QuickFit, Space
from explorer.study.selection.judge import LEAST_GAIN

T = TypeVar("T")


class Evidence:
    """The sums over every row, and a quick fit on which new terms are tried."""

    def __init__(self, dataset: Dataset, diagnosis: Diagnosis, progress: Progress) -> None:
        self.dataset, self.diagnosis, self.progress = dataset, diagnosis, progress
        self.space, self.formula = Space(dataset), Formula.of(dataset.selection)
        self.fit = QuickFit(self.space, self.formula, dataset.design.target_transform)

    def gains(self, tried: Mapping[T, Sequence[Formula]]) -> dict[T, float]:
        """The share of the error that each key's best formula clearly removes, largest first."""
        chance, gains = FALSE_ALARMS / (sum(map(len, tried.values())) or 1), {}
        for key, formulas in tried.items():
            self.progress(0.0)
            share = max((self.fit.gain(each, chance).share for each in formulas), default=0.0)
            gains[key] = share if share >= LEAST_GAIN else 0.0
        return dict(sorted(gains.items(), key=lambda item: -item[1]))


def plain_terms(dataset: Dataset) -> dict[str, list[int]]:
    """The places in X of each feature's own terms: no powers, products or parts of dates."""
    places: dict[str, list[int]] = {}
    for place, term in enumerate(dataset.terms):
        if not isinstance(term, Power | Product | Season):
            places.setdefault(term.inputs[0].column, []).append(place)
    return places


class Status(Enum):
    FINE = auto()
    WARNING = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Idea:
    """Another model. It is suggested only once it has been measured."""

    name: Message
    selection: Selection
    family: object = None  # of the ideas that share this, only the best is suggested
    simplifies: bool = False  # then it need not lower the error, only not raise it
    penalty: str | None = None


@dataclass(frozen=True, eq=False)
class Finding:
    """What one check says, with its plots and its ideas."""

    status: Status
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
        return self.status is Status.WARNING

    def chart(self, run: Run, view: str | None = None) -> Chart:
        draw = self.views.get(view or "") or next(iter(self.views.values()))
        plain = run.dataset.problem.bowl(run.settings.scaling)
        with np.errstate(all="ignore"):
            return draw(Exact(run, 0, given=(*plain.optimum.theta.tolist(),)))


def rescalings(selection: Selection, column: str, family: object) -> list[Idea]:
    """A log or a square root of a column that has neither."""
    if column in dict(selection.transform):
        return []
    return [
        Idea(listed(TRANSFORMS[key].of(column)), transformed(selection, column, key), family)
        for key in ("log", "sqrt")
    ]


def target_rescalings(dataset: Dataset) -> tuple[Idea, ...]:
    selection = dataset.selection
    return (*rescalings(selection, selection.target, "target"),) * dataset.design.loss.quadratic
