"""Finds the loop that prints a student's numbers: ours, ours with a slip, or none that we know."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, format_number, joined, say
from explorer.messages.course import in_course_formula
from explorer.model.objective import Objective
from explorer.model.optimizers import PLAIN
from explorer.model.scaling import SCALINGS
from explorer.model.settings import AUTO, Settings
from explorer.progress import Progress
from explorer.study.data.dataset import Dataset
from explorer.study.homework.replay import LAGS, Replay
from explorer.study.homework.slips import NO_INTERCEPT, SLIPS, Cause
from explorer.study.homework.trace import MOST_EPOCHS, Trace
from explorer.study.run import Run

_STRIDES = 5, 10, 20, 25, 50, 100, 500, 1000  # at which a list with no epochs may be printed
_ALPHAS = np.geomspace(1e-7, 30, 60)  # times the stable limit
_FIT_SECONDS, _FIT_ROUNDS, _FIT_TERMS = 0.03, 25, 12  # one trial of a fit; its trials; its most θ
_FIT_LEEWAY = 2.0  # a fit to rounded numbers is itself off by their rounding
_OTHER_START, _OTHER_ALPHA = "other-start", "other-alpha"
_NONE_FITS = say(
    "None of the slips that we know gives these numbers. Check that the rows, the columns, the "
    "scaling, α and the start are those of your program."
)

Explanation = tuple[Replay, tuple[Cause, ...]]


@dataclass(frozen=True)
class TraceDiagnosis:
    """Where a student's numbers depart from the right loop, and why."""

    ours: Replay  # the right loop, which the trace is drawn over
    epoch: int | None  # the first that departs from it
    causes: tuple[Cause, ...] = ()  # all of these together give the printed numbers
    remarks: tuple[Message, ...] = ()

    @property
    def matches(self) -> bool:
        return self.epoch is None

    @property
    def headline(self) -> Message:
        if self.matches:
            return say("Your numbers agree with the right loop, to the digits that you printed.")
        return say("Your numbers depart from ours at epoch {epoch}.", epoch=self.epoch)

    @property
    def detail(self) -> Message | None:
        told = [*(cause.text for cause in self.causes), *self.remarks]
        return reduce(joined, told) if told else None

    @property
    def formulas(self) -> list[str]:
        loss, penalty = self.ours.rule.objective.loss, self.ours.rule.objective.penalty
        cost = f"J = (Σℓ + λP) / m,   P = {penalty.formula},   j ≥ 1" if penalty else "J = Σℓ / m"
        cost += f",   ℓ = {loss.formula},   z = Xθ"
        return [in_course_formula(c.formula.format(cost=cost)) for c in self.causes if c.formula]


@np.errstate(all="ignore")
def diagnose(
    dataset: Dataset, settings: Settings, trace: Trace, progress: Progress, any_start: bool
) -> TraceDiagnosis:
    """Compare a trace with the right loop, and then with each slip.

    An α that the settings leave open is read from the trace. With `any_start`, so is θ's start.
    """
    optimizer = PLAIN if settings.optimizer == AUTO else settings.optimizer
    plan = (run := Run(dataset, replace(settings, optimizer=optimizer))).plan
    ours = Replay(trace, plan.rule, settings.method, plan.start.theta, progress)
    if trace.thetas and not ours.readings(trace.thetas):
        raise UserError(
            say(
                "Your program prints {theirs} θ, and this model has {ours}, θ₀ included. Choose "
                "the same features.",
                theirs=len({*trace.thetas.places}),
                ours=len(ours.start),
            )
        )
    if ours.agreement() == (math.inf, len(trace)):
        return TraceDiagnosis(ours, None)
    left_open = {_OTHER_START: any_start, _OTHER_ALPHA: settings.alpha == AUTO}
    found = _closest(ours, run, left_open) or _fitted(ours, run)
    names = {each.name: None for _, causes in found for each in _faults(causes, left_open)[:1]}
    if not found or len(names) > 1:
        starts = [each for each, _causes in _starts(ours)] if any_start else [ours]
        ours = max(starts, key=Replay.agreement)
        several = say(
            "Several slips give these numbers: {names}. Print more digits, and every epoch.",
            names=(*names,),
        )
        return TraceDiagnosis(ours, ours.departure(), remarks=(several if found else _NONE_FITS,))
    (theirs, causes), faults = found[0], _faults(found[0][1], left_open)
    alpha = theirs.rule.alpha if left_open[_OTHER_ALPHA] else ours.rule.alpha
    start, rule = theirs.start if any_start else ours.start, replace(ours.rule, alpha=alpha)
    ours = replace(ours, trace=theirs.trace, rule=rule, start=start)
    remarks = tuple(cause.text for cause in causes if left_open.get(cause.name))
    epoch = ours.departure() if faults else None
    return TraceDiagnosis(ours, epoch, () if epoch is None else faults, remarks)


def _faults(causes: tuple[Cause, ...], left_open: dict[str, bool]) -> tuple[Cause, ...]:
    """The causes that differ from what was asked for, each once, and slips first."""
    faults = {each.name: each for each in causes if not left_open.get(each.name)}
    return tuple(sorted(faults.values(), key=lambda cause: cause not in SLIPS))


def _closest(ours: Replay, run: Run, left_open: dict[str, bool]) -> list[Explanation]:
    """The loops that give every printed number, with the fewest excused and the fewest faults.


    Another loop must give more numbers than ours does, and all of them if ours is excused.
    """
    ranked, (until, least) = [], ours.agreement()
    for replay, causes in _explanations(replace(ours, strict=until == math.inf), run):
        slips = _slips(replay) if replay.trace.costs else []
        forms = ((cost, (*causes, slip)) for slip in slips for cost in slip.costs)
        for cost, every in [(Objective.many, causes), *forms]:
            found, faults = replay.agreement(cost), len(_faults(every, left_open))
            if found == (math.inf, len(ours.trace)) and not faults:
                return [(replay, every)]
            if found.until == math.inf and found.agreed > least:
                whole = found.agreed == len(ours.trace)
                ranked.append(((whole, not faults, found.agreed, -faults), replay, every))
    best = max((each[0] for each in ranked), default=None)
    closest = [(replay, causes) for standing, replay, causes in ranked if standing == best]
    return closest or ([(ours, ())] if until == math.inf else [])


def _slips(ours: Replay) -> list[Cause]:
    return [slip for slip in SLIPS if ours.rule.objective.penalty or not slip.of_penalty]


def _explanations(ours: Replay, run: Run) -> Iterator[Explanation]:
    trace, starts = ours.trace, _starts(ours)
    yield from starts
    for replay, causes in starts:
        for every in () if trace.numbered else _STRIDES:
            for first in (0, every) if every * len(trace.epochs) <= MOST_EPOCHS else ():
                yield replace(replay, trace=trace.renumbered(first, every)), causes
        for other, scaling in _scalings(replay, run):
            yield other, (*scaling, *causes)
        yield _at_alpha(replay, causes, 2 * ours.rule.alpha)  # the gradient of a J not halved
        for slip in _slips(ours) if ours.rule.updates_per_epoch == 1 else ():
            yield from ((replace(replay, gradient=g), (slip, *causes)) for g in slip.gradients)
    absent = replace(ours, start=np.append(0.0, ours.start[1:]), gradient=NO_INTERCEPT.gradients[0])
    yield absent, (NO_INTERCEPT,)


def _starts(ours: Replay) -> list[Explanation]:
    """Our start, the usual ones, and the first θ that was printed."""
    others, thetas = [0 * ours.start, 0 * ours.start + 1], ours.trace.thetas
    if thetas and thetas.epochs[0] <= 1:
        first, reading = np.zeros_like(ours.start), ours.readings(thetas)[0][: len(ours.start)]
        first[reading.places[::-1]] = np.nan_to_num(reading.values[::-1])
        others.append(first)
    distinct = {(*start,): start for start in others if (start != ours.start).any()}
    return [(ours, ()), *(_from(ours, start) for start in distinct.values())]


def _from(replay: Replay, start: Floats, known: bool = True) -> Explanation:
    values = tuple(format_number(value, 4) for value in start)
    text = say("Your θ starts at ({start}), which is as good as any.", start=values)
    unknown = say("Your θ starts somewhere else, which is no mistake.")
    return replace(replay, start=start), (Cause(_OTHER_START, text if known else unknown),)


def _at_alpha(replay: Replay, causes: tuple[Cause, ...], alpha: float) -> Explanation:
    text = say("Your steps are those of α = {alpha}.", alpha=format_number(alpha, 3))
    other = replace(replay, rule=replace(replay.rule, alpha=alpha))
    return other, (Cause(_OTHER_ALPHA, text), *causes)


def _scalings(replay: Replay, run: Run) -> Iterator[Explanation]:
    for name, method in SCALINGS.items():
        text = say("Your loop is right, under another scaling: {scaling}.", scaling=method.title)
        with suppress(UserError):  # the features may be too large to use raw
            if name != run.settings.scaling:
                bowl = run.dataset.problem.bowl(name, run.settings.penalty, run.bowl.lam)
                cause = Cause("other-scaling", text, str(method.formula))
                yield replace(replay, rule=replace(replay.rule, bowl=bowl)), (cause,)


def _fitted(ours: Replay, run: Run) -> list[Explanation]:
    """The right loop at the α, or else from the start, that least squares finds for it."""
    starts, trace = _starts(ours), ours.trace
    if ours.agreement(leeway=_FIT_LEEWAY).until == math.inf:  # a fit would only find ours again
        return []
    for replay, causes in [*starts]:
        if run.settings.alpha == AUTO and not replay.start.any():
            starts += [(other, (*scaling, *causes)) for other, scaling in _scalings(replay, run)]
    for replay, causes in starts:
        if found := _fitted_alpha(replay, causes):
            return [found]
    if len(ours.start) > _FIT_TERMS:
        return []
    first = _starts(ours)[-1][0].start if trace.thetas else ours.start + 1
    found = _fit(lambda start: _from(ours, start, bool(trace.thetas)), first, 0)
    return [found] if found else []


def _fitted_alpha(replay: Replay, causes: tuple[Cause, ...]) -> Explanation | None:
    def at(log_alpha: Floats) -> Explanation:
        return _at_alpha(replay, causes, float(np.exp(log_alpha[0])))

    logs = np.log(_ALPHAS * 2 / replay.rule.bowl.steepest)[:, None]
    misses = np.array([np.abs(_misses(at(each)[0], 3, 0)).sum() for each in logs])
    dips = np.flatnonzero((misses < np.roll(misses, 1)) & (misses <= np.roll(misses, -1)))
    fits = (_fit(at, logs[dip], lag) for dip in dips[misses[dips].argsort()[:2]] for lag in LAGS)
    return next(filter(None, fits), None)


def _fit(make: Callable[[Floats], Explanation], guess: Floats, lag: int) -> Explanation | None:
    """Fits the first few epochs, and more for as long as they agree."""
    from scipy.optimize import least_squares

    def misses(unknowns: Floats, epochs: int) -> Floats:
        return _misses(make(unknowns)[0], epochs, lag)

    for epochs in ((2 * len(guess) + 1) * times for times in (1, 8, 64)):
        if len(misses(guess, epochs)) <= 2 * len(guess):  # so few numbers would fit anything
            return None
        fit = partial(misses, epochs=epochs)
        guess = least_squares(fit, guess, x_scale="jac", max_nfev=_FIT_ROUNDS, xtol=1e-14).x
        if np.abs(misses(guess, epochs)).max() > _FIT_LEEWAY:
            return None
        if (found := make(guess))[0].agreement(leeway=_FIT_LEEWAY).until == math.inf:
            return found
    return None


def _misses(replay: Replay, epochs: int, lag: int) -> Floats:
    """A replay's errors in θ, or else J, at the first printed epochs, in units of rounding."""
    costs, thetas = replay.trace.parts
    printed = replay.readings(thetas)[0] if thetas else costs
    last = min(np.unique(printed.epochs)[:epochs][-1], _FIT_SECONDS / replay.rule.epoch_seconds)
    part = printed[np.flatnonzero((printed.epochs <= last) & np.isfinite(printed.values))]
    if not part:
        return part.values
    ours = replay.values(part, lag, None if thetas else Objective.many)
    misses = (ours - part.values) / (part.slack + 1e-9 * np.abs(part.values))
    return np.nan_to_num(misses, nan=1e30).clip(-1e30, 1e30)
