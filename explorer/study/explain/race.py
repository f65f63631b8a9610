"""Who won, among runs from one start down one bowl."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress

from explorer.messages import Message, joined, say
from explorer.model.plan import CONVERGED
from explorer.model.record import Outcome
from explorer.model.settings import AUTO
from explorer.study.run import Run

_LOOKS = 600


def standings(run: Run, runs: Sequence[Run]) -> Message | None:
    """The order of arrival, and who diverged. None unless several race, and all have ended."""
    field = [each for each in runs if each is run or each.races(run) or _swept(each, run)]
    if len(field) < 3 or not all(each.outcome for each in field):
        return None
    arrived = sorted((each for each in field if each.outcome is Outcome.CONVERGED), key=_arrival)
    diverged = [each for each in field if each.outcome is Outcome.DIVERGED]
    behind = [each for each in field if each not in (*arrived, *diverged)]

    def names(some: list[Run]) -> tuple[str, ...]:
        """The runs' titles without their numbers, which would read as places."""
        return tuple(each.title_among(field).removeprefix(f"{each.number}: ") for each in some)

    told = (
        say("In order of arrival: {runs}.", runs=names(arrived)),
        say("Not there: {runs}.", runs=names(behind)),
        say("Diverged: {runs}.", runs=names(diverged)),
    )
    return reduce(joined, compress(told, (arrived, behind, diverged)))


def _swept(run: Run, other: Run) -> bool:
    """Whether only α differs. A run that diverges is cut short, and so races no other."""
    alike = replace(run.settings, alpha=other.settings.alpha) == other.settings
    return alike and run.bowl is other.bowl and run.settings.epochs != AUTO and not run.hidden


def _arrival(run: Run) -> int:
    """The first epoch looked at from which θ stays at the optimum."""
    arrival = run.history.epoch
    for epoch, theta in reversed([*zip(*run.history.trail(arrival, _LOOKS), strict=True)]):
        if run.bowl.distance(theta) > CONVERGED:
            break
        arrival = int(epoch)
    return arrival
