"""What can be said of α before a run."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.messages import Message, joined, say, say_count
from explorer.model.plan import MAX_AUTO_EPOCHS, Plan
from explorer.model.settings import AUTO, MAX_EPOCHS
from explorer.model.theory import tuning


@dataclass(frozen=True)
class AlphaScale:
    """A slider's scale: logarithmic within each zone, and each zone as wide as the next."""

    zones: tuple[Message, ...]
    edges: tuple[float, ...]
    limit: float | None  # None where the optimizer has none
    only_safe: bool = False  # the limit is a bound, and some α past it converge too

    def place(self, alpha: float) -> float:
        return float(np.interp(math.log(alpha), np.log(self.edges), self._places()))

    def alpha_at(self, place: float) -> float:
        """α to three figures, which is all that a hand on a slider means."""
        return float(f"{math.exp(np.interp(place, self._places(), np.log(self.edges))):.3g}")

    def _places(self) -> list[float]:
        return [index / len(self.zones) for index in range(len(self.edges))]


def alpha_scale(plan: Plan) -> AlphaScale:
    """The α slider's scale. It is the plain loop's, which setting α brings back."""
    plan = plan.too_slow or plan
    limit, rule = plan.alpha_limit, plan.rule
    theory = rule.optimizer.theory
    if theory is None or limit is None:
        return _open_scale(plan)
    calm = tuning.automatic_alpha(
        theory, plan.bowl, rule.batch_size, rule.momentum, bool(rule.decay)
    )
    if rule.updates_per_epoch == 1 and (local := plan.local_limit) > 1.01 * limit:
        zones = (say("slow"), say("good"), say("bold"), say("never settles"))
        return AlphaScale(zones, (calm / 1000, calm / 10, limit, local, local * 4), limit, True)
    if rule.predictable or not plan.bowl.quadratic:
        past = say("diverges") if rule.predictable else say("unsafe")
        zones = (say("slow"), say("good"), say("zigzag"), past)
        return AlphaScale(zones, (calm / 1000, calm / 10, calm, limit, limit * 4), limit)
    zones = (say("slow"), say("good"), say("noisy"), say("unsafe"))
    return AlphaScale(zones, (calm / 500, calm / 5, calm * 1.5, limit, limit * 10), limit)


def _open_scale(plan: Plan) -> AlphaScale:
    """The scale where α has no limit: the last zone's steps are longer than the whole way."""
    calm = plan.rule.optimizer.automatic_alpha(plan.sizes)
    wild = max(2 * plan.rule.optimizer.longest_alpha(plan.sizes), 10 * calm)
    zones = (say("slow"), say("good"), say("bold"), say("overshoots"))
    return AlphaScale(zones, (calm / 1000, calm / 10, calm * 2, wild, wild * 100), None)


def epoch_count(count: int) -> int | Message:
    """A count of epochs as it is shown: exact, unless no run could take that many."""
    if count <= MAX_EPOCHS:
        return count
    rounded = float(f"{count:.2g}")
    return say("about {count}", count=int(rounded) if rounded < 1e9 else rounded)


def why_not_plain(plan: Plan) -> Message | None:
    """Why an automatic run is not the plain loop, where it is not."""
    if (plain := plan.too_slow) is None:
        return None
    used = say("momentum") if plan.rule.momentum else plan.rule.optimizer.title
    if not plan.bowl.optimum.exists or plan.bowl.cost.loss.most_curvature is None:
        return say("No α is sure to arrive here, so Auto uses {other}.", other=used)
    if (needed := plain.epochs_to_settle) is None:
        return say("The plain loop would take too long, so Auto uses {other}.", other=used)
    words = {"epochs": epoch_count(needed), "other": used}
    return say("The plain loop would need {epochs} epochs, so Auto uses {other}.", **words)


def forecast_sentence(plan: Plan) -> Message:
    if why := why_not_plain(plan):
        return why
    if not plan.bowl.optimum.exists:
        return say("The rows are separated, so θ will grow for as long as the run lasts.")
    if plan.rule.optimizer.second_order:
        return say("Newton's method halves any step that would raise J, so it cannot diverge.")
    if plan.rule.predictable:
        return _exact_forecast(plan)
    if plan.past_limit and not plan.bowl.cost.loss.quadratic:
        if plan.rule.alpha > (near := plan.local_limit):
            return say("Cannot settle: α is past {limit}, the limit near θ*.", limit=near)
        safe = plan.alpha_limit
        return say("J may rise at first: only an α under {limit} is sure to lower it.", limit=safe)
    if plan.past_limit:
        return say("May diverge: α is past the safe limit of {limit}.", limit=plan.alpha_limit)
    if not plan.bowl.quadratic and plan.alpha_limit:
        if plan.open_ended:
            return say("No exact forecast. Auto runs until θ arrives.")
        if plan.bowl.kinked:
            return say("No exact forecast: the bowl has a crease wherever a θ is 0.")
        return say("No exact forecast: the curvature of J changes along the way.")
    sentence = say("No exact forecast: each update depends on the rows that it draws.")
    if plan.forecast is None:
        sentence = say(
            "No forecast and no stable limit: {optimizer} sizes its own steps.",
            optimizer=plan.rule.optimizer.title,
        )
    if plan.settings.epochs != AUTO:
        return sentence
    return joined(sentence, say("Auto runs up to {epochs} epochs.", epochs=plan.epochs))


def _exact_forecast(plan: Plan) -> Message:
    if plan.past_limit:
        return say("Diverges: α is past the limit of {limit}.", limit=plan.alpha_limit)
    if plan.at_limit:
        return say("Never converges: at the limit, θ bounces from side to side for ever.")
    needed = plan.epochs_to_converge
    if needed is None:
        return say("Too slow ever to converge.")
    # Momentum swings through the optimum, so its count is where the swings have died down.
    asked, bound = plan.settings.epochs, bool(plan.rule.momentum)
    allowed = MAX_AUTO_EPOCHS if asked == AUTO else asked
    if needed > allowed:
        counts = {"needed": epoch_count(needed), "allowed": allowed}
        if bound:
            return say("May need {needed} epochs to converge, and has {allowed}.", **counts)
        return say("Needs {needed} epochs to converge, and has {allowed}.", **counts)
    if asked == AUTO and plan.epochs == plan.epochs_to_settle:
        return say_count(
            "Converges to every digit in {count} epoch.",
            "Converges to every digit in {count} epochs.",
            plan.epochs,
        )
    if bound:
        return say_count(
            "Converges within {count} epoch.", "Converges within {count} epochs.", needed
        )
    return say_count("Converges in {count} epoch.", "Converges in {count} epochs.", needed)
