"""The search: steps on a sample of the training rows, then a full validation of where they led."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.messages import Message, UserError, say
from explorer.model.linalg.compress import block_threads
from explorer.model.penalties import PENALTIES
from explorer.model.settings import Settings
from explorer.progress import Progress, in_turn, stage, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.data.selection import Selection
from explorer.study.selection.improve.space import Formula, QuickFit, Space, Use
from explorer.study.selection.improve.wording import changes
from explorer.study.selection.judge import (
    LEAST_GAIN,
    Trial,
    attempt,
    is_exact,
    of_the_mean,
    penalized,
)

FEWEST_ROWS = 12
MOST_TERMS = 400
_FURTHER_GAIN = 0.03  # over the last candidate, to be worth reading another
_AMPLE_ROWS = 100  # to a term: with more, there is no overfitting for a penalty to cure

Model = tuple[Selection, Settings]
MOST_STEPS = 15
_FALSE_STEPS = 0.005  # the chance that any of a round's changes passes, where none is of use
_LEAST_STEP = 0.004  # of the error
_TERM_COST = 0.001  # of the error, so that of two changes that gain alike the shorter wins

Move = Use | tuple[str, str]  # a column in a new form, or an interaction


@dataclass(frozen=True)
class Candidate:
    title: Message
    changes: tuple[Message, ...]
    trial: Trial


@dataclass(frozen=True, eq=False)
class Findings:
    now: Trial
    candidates: tuple[Candidate, ...]  # each clearly better than the one before
    mean_error: float  # of predicting the mean, validated likewise
    explains: bool  # whether the present model clearly beats that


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
        space = Space(dataset)
        start, own = Formula.of(dataset.selection), dataset.selection.inputs
        every = (*own, *space.others)

        def climbed(formula: Formula, columns: tuple[str, ...], *span: float) -> list[list[Model]]:
            """The models under each scale of the target: after one step, and after the last."""
            ends: list[list[Model]] = [[], []]
            for scale, report in in_turn(space.scales, stage(progress, *span)):
                first, last = _climb(space, formula, scale, columns, report)
                rescaled = scale != dataset.design.target_transform  # which is a change itself
                for models, end in zip(ends, (formula if rescaled else first, last), strict=True):
                    models += [(space.selection(end, scale), settings)] if end.uses else []
            return ends

        first, last = climbed(start, own, 0.05, 0.2)
        first += _penalized(space, ladder.best)
        ladder.offer(say("One change"), first, stage(progress, 0.2, 0.25))
        ladder.offer(say("The same columns, reshaped"), last, stage(progress, 0.25, 0.3))
        if space.others:
            _, last = climbed(start, every, 0.3, 0.45)
            ladder.offer(say("With other columns"), last, stage(progress, 0.45, 0.5))
        _, last = climbed(Formula(), every, 0.5, 0.65)
        ladder.offer(say("Features chosen afresh"), last, stage(progress, 0.65, 0.7))
        with_penalty = [*_penalized(space, ladder.best), *_widened(space, ladder.best)]
        ladder.offer(say("With a penalty"), with_penalty, stage(progress, 0.7, 1))
    return ladder.findings()


class _Ladder:
    """Ever larger changes. Each is kept only if it is clearly better than the last."""

    def __init__(self, dataset: Dataset, settings: Settings, progress: Progress) -> None:
        self._dataset, self._tried = dataset, {(dataset.selection, settings)}
        self._now = Trial.of(dataset, settings, progress)
        self._mean = of_the_mean(dataset, settings)
        self._found: list[Candidate] = []

    @property
    def best(self) -> Trial:
        return self._found[-1].trial if self._found else self._now

    def offer(self, title: Message, models: list[Model], progress: Progress) -> None:
        """Try these, simplest first. On noise a simpler one wins, so each must beat the mean."""
        if is_exact(self._dataset, self.best.validated):
            return
        winner, bar = None, self.best.rmse * (1 - _FURTHER_GAIN * bool(self._found))
        for model, report in in_turn([m for m in models if m not in self._tried], progress):
            self._tried.add(model)
            if (trial := attempt(self._dataset, *model, report)) is None or trial.rmse >= bar:
                continue
            if trial.beats(self._now.validated) and trial.beats(self._mean):
                winner, bar = trial, trial.rmse * (1 - LEAST_GAIN)
        if winner:
            self._found.append(Candidate(title, changes(self._now, winner), winner))

    def findings(self) -> Findings:
        return Findings(self._now, (*self._found,), self._mean.error, self._now.beats(self._mean))


def _penalized(space: Space, model: Trial) -> Iterator[Model]:
    if model.lam or model.terms * _AMPLE_ROWS > space.dataset.train.count:
        for penalty in sorted(PENALTIES):
            yield model.selection, penalized(model.settings, penalty)


def _widened(space: Space, model: Trial) -> Iterator[Model]:
    """The model with every other column too, for lasso to pick from."""
    formula = Formula.of(model.selection)
    for name in (*space.dataset.selection.inputs, *space.others):
        if (forms := space.forms(name)) and name not in formula.by_column:
            formula = formula.using(forms[0])
    if space.dataset.train.count / _AMPLE_ROWS < space.terms(formula) <= MOST_TERMS:
        scale = dict(model.selection.transform).get(model.selection.target)
        yield space.selection(formula, scale), penalized(model.settings, "lasso")


def _climb(
    space: Space, start: Formula, scale: str | None, columns: Sequence[str], progress: Progress
) -> tuple[Formula, Formula]:
    """The formulas after one step and after the last. Only these columns are changed or added."""
    search = _Stepwise(space, start, scale, progress)
    while search.round(columns):
        pass
    path = search.path or [start]
    return search.pruned(path[0]), search.pruned(path[-1])


class _Stepwise:
    """One change at a time, the best first, for as long as a change is clearly more than chance."""

    def __init__(self, space: Space, start: Formula, scale: str | None, progress: Progress) -> None:
        self._space, self._start, self._scale, self._progress = space, start, scale, progress
        self.path: list[Formula] = []
        self._fit = QuickFit(space, start, scale)

    def round(self, columns: Sequence[str]) -> bool:
        """Score every move. A step seldom raises another's score, so only the best are redone."""
        forms = (use for name in columns for use in self._space.forms(name))
        moves, before = list[Move]([*forms, *self._fit.new_pairs()]), len(self.path)
        most_chance = _FALSE_STEPS / max(1, len(moves))
        queue = [(-np.inf, place, -1) for place in range(len(moves))]
        while queue and len(self.path) < MOST_STEPS:
            self._progress(len(self.path) / MOST_STEPS)
            _, place, scored_at = heapq.heappop(queue)
            formula = self._after(moves[place])
            if scored_at == len(self.path):
                self.path.append(formula)
                self._fit = QuickFit(self._space, formula, self._scale)
            elif (score := _score(self._fit, formula, most_chance)) >= _LEAST_STEP:
                heapq.heappush(queue, (-score, place, len(self.path)))
        return before < len(self.path) < MOST_STEPS

    def pruned(self, formula: Formula) -> Formula:
        """Drop what later steps have made needless, or a lower degree does as well."""
        moves: list[Move] = [*formula.pairs, *formula.uses]
        for move in moves:
            while simpler := self._simpler(formula, move):
                self._progress(1.0)
                fit = QuickFit(self._space, simpler, self._scale)
                if _score(fit, formula, _FALSE_STEPS) >= _LEAST_STEP:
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

    def _after(self, move: Move) -> Formula:
        """The formula after a move. A date's trend and the parts of its calendar change apart."""
        if not isinstance(move, Use):
            return self._fit.formula.pairing(move)
        if now := self._fit.formula.by_column.get(move.column):
            calendar = (*dict.fromkeys((*now.calendar, *move.calendar)),)
            move = (now if move.calendar else move)._replace(calendar=calendar)
        return self._fit.formula.using(move)


def _score(fit: QuickFit, changed: Formula, most_chance: float) -> float:
    gain = fit.gain(changed, most_chance)
    return gain.share - _TERM_COST * gain.terms
