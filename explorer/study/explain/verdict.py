"""How a run ended, in words, with the change that would mend it."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from explorer.messages import Message, format_number, joined, say, say_count, shortened
from explorer.model.optimizers import PLAIN
from explorer.model.plan import MAX_AUTO_EPOCHS, QUICK_EPOCHS
from explorer.model.record import Outcome
from explorer.model.settings import AUTO
from explorer.study.data.dataset import Dataset
from explorer.study.explain.advice import why_not_plain
from explorer.study.explain.coefficients import shown_coefficients, shown_optimum, term_names
from explorer.study.explain.remedies import (
    Fix,
    decay,
    past_safe_limit,
    remedy,
    safe_alpha,
    shortcut,
    too_slow,
)
from explorer.study.run import Moment, Need, Run

__all__ = ["Fix", "Tone", "Verdict", "judge", "outlook", "progress", "slowness"]

_LONG_EPOCH_ROWS = 200_000
_SHOWN_DIGITS, _MOST_NAMED = 6, 3
_STARTS: dict[object, Message] = {"random": say("at random"), "zeros": say("at 0")}


class Tone(StrEnum):
    NEUTRAL = "neutral"
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    headline: Message
    detail: Message | None = None
    fix: Fix | None = None
    other: Fix | None = None  # a second way on

    @property
    def sentence(self) -> Message:
        return joined(self.headline, self.detail) if self.detail else self.headline


def judge(moment: Moment) -> Verdict:
    outcome, epochs = moment.outcome, moment.epoch
    if outcome is Outcome.CONVERGED:
        done = say_count(
            "Converged after {count} epoch.", "Converged after {count} epochs.", epochs
        )
        if why := why_not_plain(moment.run.plan):
            plain = Fix(say("Run the plain loop"), replace(moment.run.settings, optimizer=PLAIN))
            return Verdict(Tone.GOOD, done, joined(why, _arrival(moment)), plain)
        return Verdict(Tone.GOOD, done, _arrival(moment))
    if outcome is Outcome.DIVERGED:
        return _diverged(moment.run)
    if not moment.run.has(Need.OPTIMUM):
        return _separated(moment.run)
    distance = moment.run.bowl.distance(moment.theta)
    gap = say(
        "θ is off by {percent}% of the target's spread.", percent=format_number(100 * distance, 2)
    )
    if not moment.run.has(Need.SQUARED_ERROR):
        gap = say(
            "J is {gap} above its minimum.",
            gap=format_number(moment.cost - moment.run.bowl.lowest_cost, 2),
        )
    why, fix = remedy(moment, distance)
    headline = (
        say("Stopped at epoch {epoch}.", epoch=epochs)
        if outcome is Outcome.STOPPED
        else say_count(
            "Unfinished after {count} epoch.", "Unfinished after {count} epochs.", epochs
        )
    )
    return Verdict(Tone.WARNING, headline, joined(gap, why), fix, decay(moment.run))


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
        return Verdict(
            Tone.WARNING,
            say("This will not converge."),
            *too_slow(upcoming, plan.epochs_to_converge),
        )
    if plan.open_ended and not (plan.past_limit or plan.has_time_to_converge):
        return Verdict(Tone.WARNING, say("This may not converge."), *shortcut(upcoming))
    if automatic and plan.epochs >= MAX_AUTO_EPOCHS and plan.has_time_to_converge:
        takes = say("This will take {epochs} epochs.", epochs=plan.epochs)
        return Verdict(Tone.WARNING, takes, *shortcut(upcoming))
    if plan.open_ended and plan.epochs > QUICK_EPOCHS:
        return Verdict(Tone.WARNING, say("This may be slow."), *shortcut(upcoming))
    return None


def progress(run: Run, playing: bool) -> Verdict:
    """What there is to say of a run that has yet to end."""
    descent = run.descent
    detail = say("Epoch {epoch} of {last}.", epoch=run.history.epoch, last=descent.last_epoch)
    if run.dataset.train.count > _LONG_EPOCH_ROWS and descent.share_of_epoch:
        percent = round(100 * descent.share_of_epoch)
        detail = joined(detail, say("The next is {percent}% done.", percent=percent))
    return Verdict(Tone.NEUTRAL, say("Training…") if playing else say("Paused."), detail)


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
    """Claims only the digits that the table of θ bears out."""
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
        return say("θ matches {answer} to {digits} digits.", answer=answer, digits=digits)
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
    ridge = (
        run.settings.left_to_the_app()
        .rescaled("zscore")
        .changed(penalty="ridge", lam=AUTO, optimizer=AUTO)
    )
    grows = say("J keeps falling as θ grows, so no θ is best.")
    if apart.rest is None:
        why = say(
            "A boundary in {names} parts the classes perfectly.", names=(names := _parting(dataset))
        )
        if len(names) > _MOST_NAMED:
            why = say(
                "Together, the {count} features part the classes perfectly.", count=len(names)
            )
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
    return Verdict(Tone.WARNING, headline, joined(why, grows), Fix(say("Use ridge"), ridge))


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
        why = past_safe_limit(run)
    return Verdict(Tone.BAD, say("Diverged."), why, safe_alpha(run))
