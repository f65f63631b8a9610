"""Why a run fell short, and the change that would mend it."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from explorer.messages import Message, format_number, joined, say, say_count
from explorer.model.methods.base import Position
from explorer.model.plan import CONVERGED, MAX_AUTO_EPOCHS, Plan
from explorer.model.scaling import RAW
from explorer.model.settings import AUTO, MAX_EPOCHS, Settings
from explorer.study.data.selection import Selection
from explorer.study.explain.advice import epoch_count
from explorer.study.run import Moment, Run, make_plan

_HOVERING = 3  # times as far from the optimum as the drift alone would leave θ
_COLLINEAR = say("Some features are nearly collinear: leave one out, or use the exact answer.")
_APPROACHING = say("It is still approaching the optimum, so more epochs will help.")


@dataclass(frozen=True)
class Fix:
    """Either new settings to train with, or a later epoch for the same run."""

    label: Message
    settings: Settings | None = None
    last_epoch: int | None = None
    selection: Selection | None = None  # where the new settings come with other columns


def past_safe_limit(run: Run) -> Message:
    alpha, limit = run.plan.rule.alpha, run.plan.alpha_limit
    return say(
        "α = {alpha} is past {limit}, below which this method is safe.", alpha=alpha, limit=limit
    )


def safe_alpha(run: Run) -> Fix:
    settings = replace(run.settings, alpha=AUTO)
    alpha = format_number(_plan(run, settings).rule.alpha, 3)
    return Fix(say("Retry with α = {alpha}", alpha=alpha), settings)


def remedy(moment: Moment, distance: float) -> tuple[Message, Fix | None]:
    run, plan = moment.run, moment.run.plan
    if plan.at_limit:
        return say("At the limit itself, θ bounces for ever."), safe_alpha(run)
    if plan.past_limit:
        return past_safe_limit(run), safe_alpha(run)
    if not plan.bowl.quadratic:
        return _with_a_kink(moment)
    drift = plan.drift_distance(moment.epoch)
    if drift is None:
        return _without_theory(moment)
    if not plan.rule.predictable and distance > _HOVERING * drift:
        return _hovering(run)
    needed = plan.epochs_to_converge
    if needed is None or needed >= MAX_EPOCHS:
        return too_slow(run, needed)
    foreseen = needed > moment.epoch
    last = needed if foreseen else moment.epoch + max(1, moment.epoch // 10)
    if not (plan.rule.predictable and foreseen):
        return _APPROACHING, _go_on(moment, last)
    return _needs(moment, last, exactly=not plan.rule.momentum)


def _go_on(moment: Moment, last: int) -> Fix | None:
    label = say_count("Run {count} more epoch", "Run {count} more epochs", last - moment.epoch)
    return Fix(label, last_epoch=last) if last <= MAX_EPOCHS else None


def _needs(moment: Moment, last: int, exactly: bool) -> tuple[Message, Fix | None]:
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
    return needs, _go_on(moment, last)


def _with_a_kink(moment: Moment) -> tuple[Message, Fix | None]:
    """Below the safe limit it is sure to arrive, but nothing says when."""
    if (last := next_arrival(moment)) is not None:
        return _needs(moment, last, exactly=True)
    run = moment.run
    automatic = replace(run.settings, alpha=AUTO, epochs=AUTO)
    if moment.epoch < MAX_AUTO_EPOCHS and _converges(run, automatic):
        return _APPROACHING, Fix(say("Use the automatic α and epochs"), automatic)
    return under_penalty(run)


def under_penalty(run: Run) -> tuple[Message, Fix | None]:
    """Another scaling changes what the penalty weighs, so a raw run alone is offered one."""
    automatic = replace(run.settings.with_method("batch"), alpha=AUTO, epochs=AUTO)
    nesterov = automatic.changed(optimizer="nesterov", momentum=AUTO)
    if nesterov != run.settings and _converges(run, nesterov):
        why = say("The bowl has a long, flat valley, and Nesterov's momentum crosses it faster.")
        return why, Fix(say("Use Nesterov"), nesterov)
    if automatic.scaling == RAW:
        return _normalize(nesterov.rescaled("minmax"))
    return say("Some features are nearly collinear: leave one out, or raise λ."), None


def _without_theory(moment: Moment) -> tuple[Message, Fix | None]:
    """Judged by the course that the run has taken."""
    run, rule = moment.run, moment.run.plan.rule
    if (last := next_arrival(moment)) is not None:
        return _needs(moment, last, exactly=True)
    noisy, circling = rule.updates_per_epoch > 1, circles(moment)
    if not circling:
        why = say("It is still on its way to the optimum.")
    elif noisy:
        why = say("It circles the optimum, as each update pulls towards its own rows.")
    else:
        why = say(
            "It circles the optimum: {optimizer} divides the gradient by its own size, so the "
            "steps do not shrink as θ gets close.",
            optimizer=rule.optimizer.title,
        )
    automatic = replace(run.settings.with_method("batch"), alpha=AUTO, epochs=AUTO)
    tried = automatic == run.settings and moment.epoch >= run.plan.epochs
    if tried or not _converges(run, automatic):
        advice, fix = _another_road(run, automatic)
        return joined(why, advice), fix
    if noisy:
        lands = say("Batch descent lands on it.")
        return joined(why, lands), Fix(say("Use batch descent"), automatic)
    advice = say("The automatic α and epochs suit it, and end the run once θ is there.")
    return joined(why, advice), Fix(say("Use the automatic α and epochs"), automatic)


def _another_road(run: Run, automatic: Settings) -> tuple[Message, Fix | None]:
    """Where an adaptive optimizer may never arrive, offer what theory vouches for."""
    if run.bowl.penalty:
        return under_penalty(run)
    if automatic.scaling == RAW and _converges(run, scaled := automatic.rescaled("minmax")):
        return _normalize(scaled)
    nesterov = automatic.changed(optimizer="nesterov").rescaled("zscore")
    if _converges(run, nesterov):
        return (
            say("With z-score scaling, Nesterov's momentum is sure to get there."),
            Fix(say("Use z-score and Nesterov"), nesterov),
        )
    return _COLLINEAR, None


def _normalize(scaled: Settings) -> tuple[Message, Fix]:
    return (
        say("The features' scales differ too much: normalize them with min-max scaling."),
        Fix(say("Normalize and retry"), scaled),
    )


def _hovering(run: Run) -> tuple[Message, Fix]:
    if run.plan.rule.decay:
        batch = replace(run.settings.with_method("batch"), alpha=AUTO, epochs=AUTO)
        return (
            say("It hovers around the optimum, closer as α decays. Batch descent lands on it."),
            Fix(say("Use batch descent"), batch),
        )
    return (
        say(
            "It hovers around the optimum, as each update pulls towards its own rows. More "
            "epochs will not help; a decay of α will."
        ),
        Fix(say("Let α decay"), replace(run.settings, decay=AUTO, alpha=AUTO, epochs=AUTO)),
    )


def too_slow(run: Run, needed: int | None) -> tuple[Message, Fix | None]:
    cost = say("It would need more epochs than a run may take.")
    if needed is not None:
        cost = say("It would need {epochs} epochs.", epochs=epoch_count(needed))
    advice, fix = shortcut(run)
    return joined(cost, advice), fix


def shortcut(run: Run) -> tuple[Message, Fix | None]:
    automatic = replace(run.settings, alpha=AUTO, epochs=AUTO)
    if automatic != run.settings and _converges(run, automatic):
        return say("α is too small."), replace(safe_alpha(run), settings=automatic)
    if automatic.decay not in (0, AUTO) and _converges(
        run, eased := replace(automatic, decay=AUTO)
    ):
        return say("α decays too fast."), Fix(say("Use the automatic decay"), eased)
    if run.bowl.penalty:
        return under_penalty(run)
    if automatic.scaling == RAW:
        return _normalize(automatic.rescaled("minmax"))
    if automatic.method != "batch" and _converges(run, batch := automatic.with_method("batch")):
        return say("Batch descent can take far larger steps here."), Fix(
            say("Use batch descent"), batch
        )
    momentum = replace(automatic.rescaled("zscore").with_method("batch"), momentum=AUTO)
    if _converges(run, momentum):
        return (
            say("Some features are nearly collinear, and momentum crosses such valleys faster."),
            Fix(say("Use z-score and momentum"), momentum),
        )
    return _COLLINEAR, None


def _converges(run: Run, settings: Settings) -> bool:
    return _plan(run, settings).has_time_to_converge


def _plan(run: Run, settings: Settings) -> Plan:
    return make_plan(run.dataset, replace(settings, lam=run.pinned.lam))


_AHEAD = 400  # epochs; a few milliseconds
_LOOKS = 200
_REACH = 30  # steps of α; from further than this, θ is not circling the optimum


def next_arrival(moment: Moment) -> int | None:
    """The epoch at which a batch run would converge, if that is soon."""
    plan = moment.run.plan
    if plan.rule.updates_per_epoch > 1:
        return None
    items = plan.method.epochs(plan.rule, moment.position, moment.epoch)
    ahead = islice((item for item in items if isinstance(item, Position)), _AHEAD)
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
    latter = [*thetas[epochs >= moment.epoch / 2], moment.theta]
    excess = np.array([bowl.cost(theta) for theta in latter]) - bowl.lowest_cost
    if (np.diff(excess) > 0).any():
        return True
    # Hopping from side to side leaves J level, as does a crawl along a valley.
    return bool(excess[-1] > 0.9 * excess[0]) and _turns_back(moment)


def _turns_back(moment: Moment) -> bool:
    rule, state = moment.run.plan.rule, moment.position.state
    step, thetas = rule.step_after(moment.epoch), [state.theta]
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(2):
            state = step(state, rule.objective.value_and_gradient(state.theta)[1])
            thetas.append(state.theta)
        first, second = np.diff(thetas, axis=0)
        return bool(first @ second < 0)
