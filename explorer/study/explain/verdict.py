"""How a run ended, in words, with the change that would mend it."""

from dataclasses import dataclass, replace
from enum import StrEnum

from explorer.messages import Message, format_number, joined, say, say_count, shortened
from explorer.model.descent import Outcome
from explorer.model.scaling import RAW
from explorer.model.settings import AUTO, MAX_EPOCHS, Settings
from explorer.study.data.selection import Selection
from explorer.study.explain.advice import about
from explorer.study.run import Moment, Run, make_plan

_LONG_EPOCH_ROWS = 200_000
_MANY_GAPS = 0.1  # of the rows
_HOVERING = 3  # times as far from the optimum as the drift alone would leave θ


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
            say("θ matches the exact least-squares answer."),
        )
    if outcome is Outcome.DIVERGED:
        return _diverged(moment.run)
    distance = moment.run.bowl.distance(moment.theta)
    gap = say(
        "θ is off by {percent}% of the target's spread.", percent=format_number(100 * distance, 2)
    )
    remedy, fix = _remedy(moment, distance)
    headline = (
        say("Stopped at epoch {epoch}.", epoch=epochs)
        if outcome is Outcome.STOPPED
        else say_count(
            "Unfinished after {count} epoch.", "Unfinished after {count} epochs.", epochs
        )
    )
    return Verdict(Tone.WARNING, headline, joined(gap, remedy), fix)


def outlook(upcoming: Run) -> Verdict:
    """What to say before the first run: mostly nothing, unless the defaults would disappoint."""
    dataset, plan = upcoming.dataset, upcoming.plan
    table, selection = dataset.table, dataset.selection
    gappiest = max(map(table.column, selection.features), key=lambda column: column.missing)
    if gappiest.missing > _MANY_GAPS * table.row_count and len(selection.features) > 1:
        name = shortened(gappiest.name, 24)
        rest = replace(
            selection, features=tuple(f for f in selection.features if f != gappiest.name)
        )
        return Verdict(
            Tone.WARNING,
            say(
                "{dropped} of {rows} rows are left out.",
                dropped=dataset.rows_dropped,
                rows=table.row_count,
            ),
            say("“{name}” alone is missing in {missing}.", name=name, missing=gappiest.missing),
            Fix(say("Train without it"), upcoming.settings, selection=rest),
        )
    automatic = upcoming.settings.epochs == AUTO and plan.rule.predictable
    if automatic and not (
        plan.past_limit or plan.at_limit or _converges(upcoming, upcoming.settings)
    ):
        return Verdict(
            Tone.WARNING,
            say("This will not converge."),
            *_too_slow(upcoming, plan.epochs_to_converge),
        )
    ready = say("Press Train to watch θ descend from the start that the plots show.")
    return Verdict(Tone.NEUTRAL, say("Ready."), ready)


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
    return say(
        "α = {alpha} is past {limit}, below which this method is safe.", alpha=alpha, limit=limit
    )


def _safe_alpha(run: Run) -> Fix:
    settings = replace(run.settings, alpha=AUTO)
    alpha = format_number(make_plan(run.dataset, settings).rule.alpha, 3)
    return Fix(say("Retry with α = {alpha}", alpha=alpha), settings)


def _remedy(moment: Moment, distance: float) -> tuple[Message, Fix | None]:
    run, plan = moment.run, moment.run.plan
    if plan.at_limit:
        return say("At the limit itself, θ bounces for ever."), _safe_alpha(run)
    if plan.past_limit:
        return _past_safe_limit(run), _safe_alpha(run)
    drift = plan.drift_distance(moment.epoch)
    if drift is None:
        return say("It is still approaching the optimum, so more epochs will help."), None
    if not plan.rule.predictable and distance > _HOVERING * drift:
        return _hovering(run)
    needed = plan.epochs_to_converge
    if needed is None or needed >= MAX_EPOCHS:
        return _too_slow(run, needed)
    more = needed + 1 - moment.epoch
    more = more if more > 0 else max(1, moment.epoch // 10)
    fix = None
    if moment.epoch + more <= MAX_EPOCHS:
        label = say_count("Run {count} more epoch", "Run {count} more epochs", more)
        fix = Fix(label, last_epoch=moment.epoch + more)
    if not plan.rule.predictable:
        return say("It is still approaching the optimum, so more epochs will help."), fix
    return say_count("It needs {count} more epoch.", "It needs {count} more epochs.", more), fix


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


def _too_slow(run: Run, needed: int | None) -> tuple[Message, Fix | None]:
    cost = say("It would need more epochs than a run may take.")
    if needed is not None:
        cost = say("It would need about {epochs} epochs.", epochs=about(needed))
    advice, fix = _shortcut(run)
    return joined(cost, advice), fix


def _shortcut(run: Run) -> tuple[Message, Fix | None]:
    automatic = replace(run.settings, alpha=AUTO, epochs=AUTO)
    if _converges(run, automatic):
        return say("α is too small."), replace(_safe_alpha(run), settings=automatic)
    if automatic.decay not in (0, AUTO) and _converges(
        run, eased := replace(automatic, decay=AUTO)
    ):
        return say("α decays too fast."), Fix(say("Use the automatic decay"), eased)
    if automatic.scaling == RAW:
        return (
            say("The features' scales differ too much: normalize them with min-max scaling."),
            Fix(say("Normalize and retry"), automatic.rescaled("minmax")),
        )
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
    return say("Some features are nearly collinear: leave one out, or use the exact answer."), None


def _converges(run: Run, settings: Settings) -> bool:
    plan = make_plan(run.dataset, settings)
    return plan.epochs_to_converge is not None and plan.epochs_to_converge <= plan.epochs
