"""The search: steps on a sample of the training rows, then a full validation of where they led."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from explorer.messages import Message, UserError, say
from explorer.model.linalg.compress import block_threads
from explorer.model.penalties import PENALTIES
from explorer.model.settings import Settings
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.data.selection import Selection
from explorer.study.selection.improve.candidate import Candidate, measured, penalized, tried
from explorer.study.selection.improve.errors import LEAST_GAIN, Errors
from explorer.study.selection.improve.shape import Shape
from explorer.study.selection.improve.space import Space
from explorer.study.selection.improve.stepwise import climb
from explorer.study.selection.improve.wording import changes

FEWEST_ROWS = 12
MOST_TERMS = 400
_EXACT = 1e-9  # of the error of the mean: less is rounding
_FURTHER_GAIN = 0.03  # over the last candidate, to be worth reading another
_AMPLE_ROWS = 100  # to a term: with more, there is no overfitting for a penalty to cure

T = TypeVar("T")
Model = tuple[Selection, Settings]


@dataclass(frozen=True, eq=False)
class Findings:
    now: Candidate
    candidates: tuple[Candidate, ...]  # each clearly better than the one before
    mean_rmse: float  # of predicting the mean, validated likewise
    explains: bool  # whether the present model clearly beats that
    rows_lost: int  # to gaps that could be filled


def objection(dataset: Dataset) -> Message | None:
    if dataset.train.count < FEWEST_ROWS:
        return say(
            "With fewer than {rows} training rows, no search can tell a better model from luck.",
            rows=FEWEST_ROWS,
        )
    if len(dataset.terms) > MOST_TERMS:
        return say(
            "The search takes models of {limit} terms at most, and this one has {terms}. Try "
            "lasso, which leaves out the weak ones.",
            limit=MOST_TERMS,
            terms=len(dataset.terms),
        )
    return None


def improve(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> Findings:
    if reason := objection(dataset):
        raise UserError(reason)
    with np.errstate(all="ignore"), block_threads(0):
        ladder = _Ladder(dataset, settings, stage(progress, 0, 0.05))
        space = Space(dataset, stage(progress, 0.05, 0.05))
        start, own = Shape.of(dataset.selection), dataset.selection.inputs
        every = (*own, *space.others)

        def climbed(shape: Shape, columns: tuple[str, ...], *span: float) -> list[list[Model]]:
            """Under each scale of the target: after one step, and after the last."""
            ends: list[list[Model]] = [[], []]
            for scale, report in _in_turn(space.scales, stage(progress, *span)):
                first, last = climb(space, shape, scale, columns, report)
                rescaled = scale != dataset.design.target_transform  # which is a change itself
                for models, end in zip(ends, (shape if rescaled else first, last), strict=True):
                    models += [(space.selection(end, scale), settings)] if end.uses else []
            return ends

        first, last = climbed(start, own, 0.05, 0.2)
        first += _penalized(space, ladder.best)
        ladder.offer(say("One change"), first, stage(progress, 0.2, 0.25))
        ladder.offer(say("The same columns, reshaped"), last, stage(progress, 0.25, 0.3))
        if space.others:
            _, last = climbed(start, every, 0.3, 0.45)
            ladder.offer(say("With other columns"), last, stage(progress, 0.45, 0.5))
        _, last = climbed(start.only(space.pinned), every, 0.5, 0.65)
        ladder.offer(say("Features chosen afresh"), last, stage(progress, 0.65, 0.7))
        with_penalty = [*_penalized(space, ladder.best), *_widened(space, ladder.best)]
        ladder.offer(say("With a penalty"), with_penalty, stage(progress, 0.7, 1))
    return ladder.findings(space.rows_lost)


class _Ladder:
    """Ever larger changes. Each is kept only if it is clearly better than the last."""

    def __init__(self, dataset: Dataset, settings: Settings, progress: Progress) -> None:
        self._dataset, self._tried = dataset, {(dataset.selection, settings)}
        self._now = measured(dataset, settings, progress)
        self._mean = Errors.of_the_mean(dataset, settings)
        self._found: list[Candidate] = []

    @property
    def best(self) -> Candidate:
        return self._found[-1] if self._found else self._now.model

    def offer(self, title: Message, rivals: list[Model], progress: Progress) -> None:
        """The simplest first. On noise any simpler model is better, so each must beat the mean."""
        if not self.best.rmse > _EXACT * self._mean.rmse > 0:
            return
        winner, bar = None, self.best.rmse * (1 - _FURTHER_GAIN * bool(self._found))
        for model, report in _in_turn([m for m in rivals if m not in self._tried], progress):
            self._tried.add(model)
            if (each := tried(self._dataset, *model, report)) is None or each.model.rmse >= bar:
                continue
            if each.errors.beat(self._now.errors) and each.errors.beat(self._mean):
                winner, bar = each.model, each.model.rmse * (1 - LEAST_GAIN)
        if winner:
            told = changes(self._now.model, winner)
            self._found.append(replace(winner, title=title, changes=told))

    def findings(self, rows_lost: int) -> Findings:
        now, errors = self._now
        return Findings(now, (*self._found,), self._mean.rmse, errors.beat(self._mean), rows_lost)


def _in_turn(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    for place, item in enumerate(items):
        yield item, stage(progress, place / len(items), (place + 1) / len(items))


def _penalized(space: Space, model: Candidate) -> Iterator[Model]:
    if model.lam or model.terms * _AMPLE_ROWS > space.dataset.train.count:
        for penalty in sorted(PENALTIES):
            yield model.selection, penalized(model.settings, penalty)


def _widened(space: Space, model: Candidate) -> Iterator[Model]:
    """With every other column too, for lasso to pick from."""
    shape = Shape.of(model.selection)
    for name, forms in space.forms.items():
        if forms and name not in shape.by_column:
            shape = shape.using(forms[0])
    if space.dataset.train.count / _AMPLE_ROWS < space.terms(shape) <= MOST_TERMS:
        scale = dict(model.selection.transform).get(model.selection.target)
        yield space.selection(shape, scale), penalized(model.settings, "lasso")
