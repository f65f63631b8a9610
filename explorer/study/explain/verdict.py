"""How a run ended, in words, and the one change that finishes it where it fell short."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice

import numpy as np

from explorer.messages import Message, format_number, joined, say, say_count, shortened
from explorer.model.methods.base import Position
from explorer.model.optimizers import PLAIN
from explorer.model.plan import CONVERGED, MAX_AUTO_EPOCHS, QUICK_EPOCHS, Plan
from explorer.model.record import Outcome
from explorer.model.scaling import RAW
from explorer.model.settings import AUTO, MAX_EPOCHS, Settings
from explorer.study.data.dataset import Dataset
from explorer.study.data.selection import Selection
from explorer.study.explain.advice import epoch_count, why_not_plain
from explorer.study.explain.coefficients import shown_coefficients, shown_optimum, term_names
from explorer.study.run import Moment, Need, Run

_LONG_EPOCH_ROWS = 200_000
_SHOWN_DIGITS, _MOST_NAMED = 6, 3
_STARTS: dict[object, Message] = {"random": say("at random"), "zeros": say("at 0")}
_HOVERING = 3  # times as far from the optimum as the drift alone would leave θ
_AHEAD_EPOCHS, _AHEAD_SECONDS = 400, 0.02
_LOOKS = 200
_REACH = 30  # steps of α; from further than this, θ is not circling the optimum
_FINISH = say("Finish the descent")


class Tone(StrEnum):
    NEUTRAL = "neutral"
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"


@dataclass(frozen=True)
class Fix:
    """Either new settings to train with, or a later epoch for the same run."""

    label: Message
    settings: Settings | None = None
    last_epoch: int | None = None
    selection: Selection | None = None  # where the new settings come with other columns


Remedy = tuple[Message, Fix]


@dataclass(frozen=True)
class Verdict:
    """A headline in a tone, with its reason and the buttons that act on it."""

    tone: Tone
    headline: Message
    detail: Message | None = None
    fix: Fix | None = None
    other: Fix | None = None  # a second way on

    @property
    def sentence(self) -> Message:
        return joined(self.headline, self.detail) if self.detail else self.headline


def judge(moment: Moment) -> Verdict:
    """The verdict on the descent alone. `concerns.assess` adds what is wrong with the model."""
    run, epochs = moment.run, moment.epoch
    if moment.outcome is Outcome.CONVERGED:
        return _converged(moment)
    if moment.outcome is Outcome.DIVERGED:
        return _diverged(run)
    if not run.has(Need.OPTIMUM):
        return _separated(run)
    distance = run.bowl.distance(moment.theta)
    off, above = format_number(100 * distance, 2), moment.cost - run.bowl.lowest_cost
    gap = say("θ is off by {percent}% of the target's spread.", percent=off)
    if not run.has(Need.SQUARED_ERROR):
        gap = say("J is {gap} above its minimum.", gap=format_number(abs(above), 2))
    ended = say_count("Unfinished after {count} epoch.", "Unfinished after {count} epochs.", epochs)
    if moment.outcome is Outcome.STOPPED:
        ended = say("Stopped at epoch {epoch}.", epoch=epochs)
    why, fix = _remedy(moment, distance)
    return Verdict(Tone.WARNING, ended, joined(gap, why), fix, _decay(run))


def outlook(upcoming: Run) -> Verdict:
    """What to say before the first run: mostly nothing, unless the defaults would disappoint."""
    ready = say(
        "θ, the model's coefficients, starts {start}. Press Train: each epoch, or pass over the "
        "rows, moves it by a step α to lower the cost J, which measures the errors.",
        start=_STARTS.get(upcoming.settings.start, say("where you put it")),
    )
    return slowness(upcoming) or Verdict(Tone.NEUTRAL, say("Ready."), ready)


def slowness(upcoming: Run) -> Verdict | None:
    """Advice before an automatic run that would use up all of its epochs."""
    plan = upcoming.plan
    if not upcoming.has(Need.OPTIMUM):
        return None
    automatic = upcoming.settings.epochs == AUTO and plan.rule.predictable
    if automatic and not (plan.past_limit or plan.at_limit or plan.has_time_to_converge):
        remedy = _too_slow(upcoming, plan.epochs_to_converge)
        return Verdict(Tone.WARNING, say("This will not converge."), *remedy)
    if plan.open_ended and not (plan.past_limit or plan.has_time_to_converge):
        return Verdict(Tone.WARNING, say("This may not converge."), *_shortcut(upcoming))
    if automatic and plan.epochs >= MAX_AUTO_EPOCHS and plan.has_time_to_converge:
        takes = say("This will take {epochs} epochs.", epochs=plan.epochs)
        return Verdict(Tone.WARNING, takes, *_shortcut(upcoming))
    if plan.open_ended and plan.epochs > QUICK_EPOCHS:
        return Verdict(Tone.WARNING, say("This may be slow."), *_shortcut(upcoming))
    return None


def progress(run: Run, playing: bool) -> Verdict:
    """What there is to say of a run that has yet to end."""
    descent = run.descent
    detail = say("Epoch {epoch} of {last}.", epoch=run.history.epoch, last=descent.last_epoch)
    if run.dataset.train.count > _LONG_EPOCH_ROWS and descent.share_of_epoch:
        percent = round(100 * descent.share_of_epoch)
        detail = joined(detail, say("The next is {percent}% done.", percent=percent))
    return Verdict(Tone.NEUTRAL, say("Training…") if playing else say("Paused."), detail)


def _converged(moment: Moment) -> Verdict:
    run, epochs = moment.run, moment.epoch
    done = say_count("Converged after {count} epoch.", "Converged after {count} epochs.", epochs)
    if why := why_not_plain(run.plan):
        plain = Fix(say("Run the plain loop"), replace(run.settings, optimizer=PLAIN))
        return Verdict(Tone.GOOD, done, joined(why, _arrival(moment)), plain)
    return Verdict(Tone.GOOD, done, _arrival(moment))


def _arrival(moment: Moment) -> Message:
    run, matches = moment.run, _agreement(moment)
    if run.has(Need.SPARSITY):
        kept, terms = int(np.count_nonzero(moment.theta[1:])), len(moment.theta) - 1
        count = say("Terms kept: {kept} of {terms}.", kept=kept, terms=terms)
        needed = int(np.count_nonzero(run.bowl.optimum.theta[1:]))
        if run.bowl.optimum.fit.idle.size and kept > needed:
            count = joined(count, say("Without repeats: {needed}.", needed=needed))
        return joined(matches, count)
    there = run.plan.epochs_to_converge if run.plan.rule.predictable else None
    if not there or there >= moment.epoch or run.settings.epochs == AUTO:
        return matches
    since = say("It was there by epoch {needed}; the rest refined its last digits.", needed=there)
    return joined(matches, since)


def _agreement(moment: Moment) -> Message:
    """How well θ matches the exact answer, in only the digits that the table of θ bears out."""
    run, answer = moment.run, say("the exact answer")
    if penalty := run.bowl.penalty:
        words = {"penalty": penalty.title, "lam": run.bowl.lam}
        answer = say("the exact {penalty} answer for λ = {lam}", **words)
    elif run.has(Need.SQUARED_ERROR):
        answer = say("the exact least-squares answer")
    shown, exact = shown_coefficients(moment), shown_optimum(run)
    errors = np.abs(shown - exact) / np.maximum(np.maximum(abs(shown), abs(exact)), 1e-300)
    digits = math.floor(-math.log10(max(2 * errors.max(), 1e-20)))
    if digits >= _SHOWN_DIGITS:
        return say("θ matches {answer}.", answer=answer)
    if digits >= 2:
        return say("To {digits} digits, θ matches {answer}.", answer=answer, digits=digits)
    worst = int(errors.argmax())
    return say(
        "Its predictions match {answer}, but “{name}” is {value} against {exact}.",
        answer=answer,
        name=shortened(term_names(run)[worst], 24),
        value=format_number(shown[worst], 3),
        exact=format_number(exact[worst], 3),
    )


def _separated(run: Run) -> Verdict:
    apart, dataset = run.dataset.problem.separation, run.dataset
    assert apart
    grows = say("J keeps falling as θ grows, so no θ is best.")
    if apart.rest is None and len(names := _parting(dataset)) > _MOST_NAMED:
        why = say(
            "Together, the {count} features can part the classes perfectly.", count=len(names)
        )
    elif apart.rest is None:
        why = say("A boundary in {names} parts the classes perfectly.", names=names)
    else:
        free = [t.name for t, v in zip(dataset.terms, apart.limits[1:], strict=True) if np.isnan(v)]
        why = say_count(
            "{names} settles the target in {rows} of the rows. The other θ have limits.",
            "{names} settle the target in {rows} of the rows. The other θ have limits.",
            len(free),
            names=(*free,),
            rows=apart.rows,
        )
    headline = say("The rows are separated.")
    return Verdict(Tone.WARNING, headline, joined(why, grows), _ridge(run))


def _ridge(run: Run) -> Fix:
    automatic = run.settings.left_to_the_app().rescaled("zscore")
    return Fix(say("Use ridge"), automatic.changed(penalty="ridge", lam=AUTO, optimizer=AUTO))


def _parting(dataset: Dataset) -> tuple[str, ...]:
    """A term that parts the classes by itself, or else all the features."""
    _rows, X, y = dataset.train.sample
    if not (0 < y.mean() < 1):
        return dataset.features
    no, yes = X[y == 0], X[y == 1]
    alone = (no.max(axis=0) < yes.min(axis=0)) | (yes.max(axis=0) < no.min(axis=0))
    named = tuple(dataset.terms[at].name for at in np.flatnonzero(alone)[:1])
    return named or dataset.features


def _diverged(run: Run) -> Verdict:
    plan = run.plan
    if plan.alpha_limit is None:
        why = say("Steps of α = {alpha} made J too large to compute.", alpha=plan.rule.alpha)
    elif plan.rule.predictable:
        why = say(
            "α = {alpha} is past the stable limit of {limit}, so each step overshoots the "
            "minimum by more than the last.",
            alpha=plan.rule.alpha,
            limit=plan.alpha_limit,
        )
    else:
        why = _past_safe_limit(run)
    return Verdict(Tone.BAD, say("Diverged."), why, _safe_alpha(run))


def _past_safe_limit(run: Run) -> Message:
    alpha, limit = run.plan.rule.alpha, run.plan.alpha_limit
    if not run.has(Need.SQUARED_ERROR) and alpha > run.plan.local_limit:
        words = {"alpha": alpha, "limit": run.plan.local_limit}
        return say("α = {alpha} is past {limit}, beyond which θ cannot settle.", **words)
    return say(
        "α = {alpha} is past {limit}, below which this method is safe.", alpha=alpha, limit=limit
    )


def _safe_alpha(run: Run) -> Fix:
    settings = replace(run.settings, alpha=AUTO)
    if (plan := _plan(run, settings)).too_slow:
        return Fix(say("Retry with the automatic α"), settings)
    return Fix(say("Retry with α = {alpha}", alpha=format_number(plan.rule.alpha, 3)), settings)


def _remedy(moment: Moment, distance: float) -> Remedy:
    """Why a run fell short, and a fix that is sure to end at the optimum."""
    run, plan = moment.run, moment.run.plan
    if plan.at_limit:
        return say("At the limit itself, θ bounces for ever."), _sure(run, _safe_alpha(run))
    if plan.past_limit and (plan.rule.updates_per_epoch > 1 or plan.rule.alpha > plan.local_limit):
        return _past_safe_limit(run), _sure(run, _safe_alpha(run))
    if plan.rule.predictable:
        needed = plan.epochs_to_converge
        if needed is None or needed >= MAX_EPOCHS:
            return _too_slow(run, needed)
        if needed > moment.epoch:
            return _needs(moment, needed, exactly=not plan.rule.momentum)
    if (last := _next_arrival(moment)) is not None:
        return _needs(moment, last, exactly=True)
    why, drift = say("It is still on its way to the optimum."), plan.drift_distance(moment.epoch)
    if plan.rule.updates_per_epoch > 1:
        if _circles(moment) if drift is None else distance > _HOVERING * drift:
            why = say("It hovers around the optimum, as each update pulls towards its own rows.")
        batch = Fix(say("Use batch descent"), _automatic(run).changed(method="batch"))
        return joined(why, say("Batch descent lands on it.")), _sure(run, batch)
    if plan.alpha_limit is None and _circles(moment):
        why = say(
            "It circles the optimum: {optimizer} divides the gradient by its own size, so the "
            "steps do not shrink as θ gets close.",
            optimizer=plan.rule.optimizer.title,
        )
    elif run.settings.scaling == RAW:
        return _shortcut(run)
    return why, _sure(run, Fix(say("Use the automatic α and epochs"), _automatic(run)))


def _decay(run: Run) -> Fix | None:
    """The other way on for a noisy run: it comes ever closer, though it may never arrive."""
    if run.plan.rule.updates_per_epoch == 1 or run.plan.rule.decay:
        return None
    return Fix(say("Let α decay"), replace(_automatic(run), decay=AUTO))


def _needs(moment: Moment, last: int, exactly: bool) -> Remedy:
    more = last - moment.epoch
    if exactly:
        needs = say_count(
            "It needs {count} more epoch, {total} in all.",
            "It needs {count} more epochs, {total} in all.",
            more,
            total=last,
        )
    else:
        needs = say_count(
            "It needs at most {count} more epoch, {total} in all.",
            "It needs at most {count} more epochs, {total} in all.",
            more,
            total=last,
        )
    label = say_count("Run {count} more epoch", "Run {count} more epochs", more)
    return needs, Fix(label, last_epoch=last)


def _too_slow(run: Run, needed: int | None) -> Remedy:
    cost = say("It would need more epochs than a run may take.")
    if needed is not None:
        cost = say("It would need {epochs} epochs.", epochs=epoch_count(needed))
    advice, fix = _shortcut(run)
    return joined(cost, advice), fix


def _shortcut(run: Run) -> Remedy:
    """Why a run is slow, and a quicker way to the same model."""
    automatic = _automatic(run)
    if run.settings.alpha != AUTO and _plan(run, automatic).too_slow is None:
        retry = replace(_safe_alpha(run), settings=automatic)
        if _sure(run, retry) is retry:
            return say("α is too small."), retry
    quickest = run.settings.left_to_the_app()
    if run.settings.scaling == RAW != quickest.scaling:
        why = say("The features' scales differ too much: normalize them with min-max scaling.")
        return why, Fix(say("Normalize and retry"), quickest)
    plan = _plan(run, quickest)
    if plan.rule.optimizer.second_order:
        why = say("The bowl has a long, flat valley, which Newton's method crosses at once.")
        return why, Fix(say("Use Newton's method"), quickest)
    if plan.rule.momentum:
        why = say("The bowl has a long, flat valley, which momentum crosses faster.")
        return why, Fix(say("Use momentum"), quickest)
    return say("The automatic settings get there sooner."), Fix(_FINISH, quickest)


def _automatic(run: Run) -> Settings:
    return replace(run.settings, alpha=AUTO, epochs=AUTO)


def _sure(run: Run, fix: Fix) -> Fix:
    """This fix if theory vouches for it, and otherwise the descent that always arrives."""
    assert fix.settings
    plan = _plan(run, fix.settings)
    known = plan.rule.predictable or plan.rule.optimizer.second_order
    if fix.settings.automatic or (known and plan.has_time_to_converge):
        return fix
    return Fix(_FINISH, run.settings.left_to_the_app())


def _plan(run: Run, settings: Settings) -> Plan:
    return run.dataset.problem.plan(replace(settings, lam=run.pinned.lam))


def _next_arrival(moment: Moment) -> int | None:
    """The epoch at which a batch run would converge, if that is soon."""
    plan = moment.run.plan
    if plan.rule.updates_per_epoch > 1:
        return None
    items = plan.method.epochs(plan.rule, moment.position, moment.epoch)
    most = min(_AHEAD_EPOCHS, int(_AHEAD_SECONDS / plan.rule.epoch_seconds))
    ahead = islice((item for item in items if isinstance(item, Position)), most)
    with np.errstate(over="ignore", invalid="ignore"):
        for epoch, position in enumerate(ahead, moment.epoch + 1):
            if plan.bowl.distance(position.theta) <= CONVERGED:
                return epoch
    return None


def _circles(moment: Moment) -> bool:
    """Whether θ is a few steps from the optimum, yet made no steady progress in the latter half."""
    plan, bowl = moment.run.plan, moment.run.bowl
    if np.abs(moment.theta - moment.run.optimum).max() > _REACH * plan.rule.alpha:
        return False
    epochs, thetas = moment.run.history.trail(moment.epoch, _LOOKS)
    excess = bowl.excess(np.vstack([thetas[epochs >= moment.epoch / 2], moment.theta]))
    if (np.diff(excess) > 0).any():
        return True
    # Hopping from side to side leaves J level, as does a crawl along a valley.
    return bool(excess[-1] > 0.9 * excess[0]) and _turns_back(moment)


def _turns_back(moment: Moment) -> bool:
    rule, state = moment.run.plan.rule, moment.position.state
    step, thetas = rule.optimizer_after(moment.epoch).update, [state.theta]
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(2):
            state = step(state, rule.objective.value_and_gradient(state.theta)[1])
            thetas.append(state.theta)
        first, second = np.diff(thetas, axis=0)
        return bool(first @ second < 0)
