"""The stable limit, found by trial."""

from explorer.messages import Message, say
from explorer.model.optimizers import PLAIN
from explorer.model.record import Outcome
from explorer.study.data.samples import HOUSES
from explorer.study.lessons.base import (
    Choices,
    Feedback,
    Lesson,
    Work,
    converged,
    rounded,
    varied,
)
from explorer.study.run import Run

_PERCENT = 5
_SHOWN = 1.1, 0.013, 0.8  # shares of the limit: too large, too small, and zigzagging


class LargestAlpha(Lesson):
    title = say("Find the largest α that converges")
    sample, sample_features = HOUSES, ("area",)
    hides_limit = True
    question = say("α is the size of each step. What happens as it grows and grows?")
    options = (
        say("It converges ever sooner"),
        say("Sooner at first, then it diverges"),
        say("It converges to a higher J"),
    )

    def answer(self, given: Run) -> int:
        return 1

    def goal(self, given: Run) -> Message:
        return say(
            "Change α and press Train, until one run converges and another, with an α at most "
            "{percent}% larger, diverges.",
            percent=_PERCENT,
        )

    def check(self, work: Work) -> Feedback:
        runs = [run for run in work.on_given_bowl if _is_plain(run)]
        if not runs:
            return work.waiting()
        low = max((run.plan.rule.alpha for run in converged(runs)), default=None)
        high = min((r.plan.rule.alpha for r in runs if r.outcome is Outcome.DIVERGED), default=None)
        if low and high:
            text = say("α = {low} converges, and α = {high} diverges.", low=low, high=high)
            return Feedback(text, met=round(100 * (high / low - 1), 6) <= _PERCENT)
        if low:
            return Feedback(say("α = {alpha} converges. Try a larger one.", alpha=low))
        if high:
            return Feedback(say("α = {alpha} diverges. Try a smaller one.", alpha=high))
        return Feedback(say("That run ended too soon to tell. Give it more epochs."))

    def why(self, work: Work) -> Message:
        steepest = work.given.bowl.steepest
        return say(
            "Across the valley the curvature is c = {steepest}, and each step multiplies the error "
            "there by 1 − αc. A small α crawls, and a larger one zigzags. Past 2 / c = {limit}, "
            "each step overshoots by more than the last.",
            steepest=rounded(steepest, 4),
            limit=rounded(2 / steepest, 4),
        )

    def demonstration(self, given: Run) -> list[Choices]:
        alphas = [rounded(share * 2 / given.bowl.steepest, 2) for share in _SHOWN]
        return varied(given, *({"alpha": alpha, "epochs": 100} for alpha in alphas))


def _is_plain(run: Run) -> bool:
    """Any other rule has another limit."""
    rule = run.plan.rule
    return run.settings.optimizer == PLAIN and rule.predictable and not rule.momentum
