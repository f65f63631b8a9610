"""Who won, among runs from one start down one bowl."""

from collections.abc import Sequence

from explorer.messages import Message, joined, say
from explorer.model.plan import CONVERGED
from explorer.model.record import Outcome
from explorer.study.run import Run

_LOOKS = 600


def standings(run: Run, runs: Sequence[Run]) -> Message | None:
    """The order of arrival. None unless several others race this run, and all have ended."""
    field = [each for each in runs if each is run or each.races(run)]
    arrived = [each for each in field if each.outcome is Outcome.CONVERGED]
    if len(field) < 3 or not arrived or not all(each.outcome for each in field):
        return None
    told = say("In order of arrival: {runs}.", runs=_names(sorted(arrived, key=_arrival)))
    behind = _names([each for each in field if each not in arrived])
    return joined(told, say("Not there: {runs}.", runs=behind)) if behind else told


def _arrival(run: Run) -> int:
    """The first epoch looked at from which θ stays at the optimum."""
    arrival = run.history.epoch
    for epoch, theta in reversed([*zip(*run.history.trail(arrival, _LOOKS), strict=True)]):
        if run.bowl.distance(theta) > CONVERGED:
            break
        arrival = int(epoch)
    return arrival


def _names(runs: Sequence[Run]) -> tuple[str, ...]:
    """Their titles without their numbers, which would read as places."""
    return tuple(run.title.removeprefix(f"{run.number}: ") for run in runs)
