"""How a run ended, in words, with the change that would mend it."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from explorer.messages import Message, format_number, joined, say, say_count
from explorer.model.optimum import PenalizedBowl
from explorer.model.plan import MAX_AUTO_EPOCHS
from explorer.model.record import Outcome
from explorer.model.settings import AUTO
from explorer.study.explain.remedies import (
    Fix,
    past_safe_limit,
    remedy,
    safe_alpha,
    shortcut,
    too_slow,
    under_penalty,
)
from explorer.study.run import Moment, Run

__all__ = ["Fix", "Tone", "Verdict", "judge", "outlook", "progress", "slowness"]

_LONG_EPOCH_ROWS = 200_000
_MANY_EPOCHS = 100_000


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

    @property
    def sentence(self) -> Message:
        return joined(self.headline, self.detail) if self.detail else self.headline


def judge(moment: Moment) -> Verdict:
    outcome, epochs = moment.outcome, moment.epoch
    if outcome is Outcome.CONVERGED:
        return Verdict(
            Tone.GOOD,
            say_count("Converged after {count} epoch.", "Converged after {count} epochs.", epochs),
            _arrival(moment),
        )
    if outcome is Outcome.DIVERGED:
        return _diverged(moment.run)
    distance = moment.run.bowl.distance(moment.theta)
    gap = say(
        "θ is off by {percent}% of the target's spread.", percent=format_number(100 * distance, 2)
    )
    why, fix = remedy(moment, distance)
    headline = (
        say("Stopped at epoch {epoch}.", epoch=epochs)
        if outcome is Outcome.STOPPED
        else say_count(
            "Unfinished after {count} epoch.", "Unfinished after {count} epochs.", epochs
        )
    )
    return Verdict(Tone.WARNING, headline, joined(gap, why), fix)


def outlook(upcoming: Run) -> Verdict:
    """What to say before the first run: mostly nothing, unless the defaults would disappoint."""
    ready = say("Press Train to watch θ descend from the start that the plots show.")
    return slowness(upcoming) or Verdict(Tone.NEUTRAL, say("Ready."), ready)


def slowness(upcoming: Run) -> Verdict | None:
    """Advice before an automatic run that would use up all of its epochs."""
    plan = upcoming.plan
    automatic = upcoming.settings.epochs == AUTO and plan.rule.predictable
    if automatic and not (plan.past_limit or plan.at_limit or plan.has_time_to_converge):
        return Verdict(
            Tone.WARNING,
            say("This will not converge."),
            *too_slow(upcoming, plan.epochs_to_converge),
        )
    if plan.open_ended and not (plan.past_limit or plan.has_time_to_converge):
        return Verdict(Tone.WARNING, say("This may not converge."), *under_penalty(upcoming))
    if automatic and plan.epochs >= MAX_AUTO_EPOCHS and plan.has_time_to_converge:
        takes = say("This will take {epochs} epochs.", epochs=plan.epochs)
        return Verdict(Tone.WARNING, takes, *shortcut(upcoming))
    if plan.bowl.penalty and (automatic or plan.open_ended) and plan.epochs >= _MANY_EPOCHS:
        why, fix = under_penalty(upcoming)
        return Verdict(Tone.WARNING, say("This may be slow."), why, fix) if fix else None
    return None


def progress(run: Run, playing: bool) -> Verdict:
    """What there is to say of a run that has yet to end."""
    descent, (epoch, position) = run.descent, run.history.latest
    detail = say(
        "Epoch {epoch} of {last}, J = {cost}.",
        epoch=epoch,
        last=descent.last_epoch,
        cost=position.cost,
    )
    if run.dataset.train.count > _LONG_EPOCH_ROWS and descent.share_of_epoch:
        percent = round(100 * descent.share_of_epoch)
        detail = joined(detail, say("The next is {percent}% done.", percent=percent))
    return Verdict(Tone.NEUTRAL, say("Training…") if playing else say("Paused."), detail)


def _arrival(moment: Moment) -> Message:
    plan, epochs = moment.run.plan, moment.epoch
    matches = say("θ matches the exact least-squares answer.")
    if penalty := plan.bowl.penalty:
        matches = say(
            "θ matches the exact {penalty} answer for λ = {lam}.",
            penalty=penalty.title,
            lam=plan.bowl.lam,
        )
    if isinstance(bowl := plan.bowl, PenalizedBowl) and not bowl.quadratic:
        kept, terms = int(np.count_nonzero(moment.theta[1:])), len(moment.theta) - 1
        count = say("Terms kept: {kept} of {terms}.", kept=kept, terms=terms)
        if bowl.exact.idle.size and kept > bowl.terms_needed:
            count = joined(count, say("Without repeats: {needed}.", needed=bowl.terms_needed))
        return joined(matches, count)
    needed = plan.epochs_to_converge if plan.rule.predictable else None
    if not needed or needed >= epochs:
        return matches
    since = say("It was there by epoch {needed}; the rest refined its last digits.", needed=needed)
    return joined(matches, since)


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
