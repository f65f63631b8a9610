"""Why a run fell short, and the one change that finishes it."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from explorer.messages import Message, format_number, joined, say, say_count
from explorer.model.methods.base import Position
from explorer.model.plan import CONVERGED, Plan
from explorer.model.scaling import RAW
from explorer.model.settings import AUTO, MAX_EPOCHS, Settings
from explorer.study.data.selection import Selection
from explorer.study.explain.advice import epoch_count
from explorer.study.run import Moment, Need, Run

_HOVERING = 3  # times as far from the optimum as the drift alone would leave θ
_AHEAD_EPOCHS, _AHEAD_SECONDS = 400, 0.02
_LOOKS = 200
_REACH = 30  # steps of α; from further than this, θ is not circling the optimum
_FINISH = say("Finish the descent")


@dataclass(frozen=True)
class Fix:
    """Either new settings to train with, or a later epoch for the same run."""

    label: Message
    settings: Settings | None = None
    last_epoch: int | None = None
    selection: Selection | None = None  # where the new settings come with other columns


Remedy = tuple[Message, Fix]


def past_safe_limit(run: Run) -> Message:
    alpha, limit = run.plan.rule.alpha, run.plan.alpha_limit
    if not run.has(Need.SQUARED_ERROR) and alpha > run.plan.local_limit:
        words = {"alpha": alpha, "limit": run.plan.local_limit}
        return say("α = {alpha} is past {limit}, beyond which θ cannot settle.", **words)
    return say(
        "α = {alpha} is past {limit}, below which this method is safe.", alpha=alpha, limit=limit
    )


def safe_alpha(run: Run) -> Fix:
    settings = replace(run.settings, alpha=AUTO)
    if (plan := _plan(run, settings)).too_slow:
        return Fix(say("Retry with the automatic α"), settings)
    return Fix(say("Retry with α = {alpha}", alpha=format_number(plan.rule.alpha, 3)), settings)


def remedy(moment: Moment, distance: float) -> Remedy:
    """Its fix is sure to end at the optimum."""
    run, plan = moment.run, moment.run.plan
    if plan.at_limit:
        return say("At the limit itself, θ bounces for ever."), _sure(run, safe_alpha(run))
    if plan.past_limit and (plan.rule.updates_per_epoch > 1 or plan.rule.alpha > plan.local_limit):
        return past_safe_limit(run), _sure(run, safe_alpha(run))
    if plan.rule.predictable:
        needed = plan.epochs_to_converge
        if needed is None or needed >= MAX_EPOCHS:
            return too_slow(run, needed)
        if needed > moment.epoch:
            return _needs(moment, needed, exactly=not plan.rule.momentum)
    if (last := next_arrival(moment)) is not None:
        return _needs(moment, last, exactly=True)
    why, drift = say("It is still on its way to the optimum."), plan.drift_distance(moment.epoch)
    if plan.rule.updates_per_epoch > 1:
        if circles(moment) if drift is None else distance > _HOVERING * drift:
            why = say("It hovers around the optimum, as each update pulls towards its own rows.")
        batch = Fix(say("Use batch descent"), _automatic(run).changed(method="batch"))
        return joined(why, say("Batch descent lands on it.")), _sure(run, batch)
    if plan.alpha_limit is None and circles(moment):
        why = say(
            "It circles the optimum: {optimizer} divides the gradient by its own size, so the "
            "steps do not shrink as θ gets close.",
            optimizer=plan.rule.optimizer.title,
        )
    elif run.settings.scaling == RAW:
        return shortcut(run)
    return why, _sure(run, Fix(say("Use the automatic α and epochs"), _automatic(run)))


def decay(run: Run) -> Fix | None:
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


def too_slow(run: Run, needed: int | None) -> Remedy:
    cost = say("It would need more epochs than a run may take.")
    if needed is not None:
        cost = say("It would need {epochs} epochs.", epochs=epoch_count(needed))
    advice, fix = shortcut(run)
    return joined(cost, advice), fix


def shortcut(run: Run) -> Remedy:
    """Why a run is slow, and a quicker way to the same model."""
    automatic = _automatic(run)
    if run.settings.alpha != AUTO and _plan(run, automatic).too_slow is None:
        retry = replace(safe_alpha(run), settings=automatic)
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


def next_arrival(moment: Moment) -> int | None:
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


def circles(moment: Moment) -> bool:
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
