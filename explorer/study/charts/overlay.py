"""Which other runs a plot draws beside the one on show."""

from collections.abc import Callable, Sequence

from explorer.messages import say
from explorer.study.charts.palette import BADGES
from explorer.study.run import Run

_MOST_OVERLAID = len(BADGES) - 1  # so that runs made in a row all differ in shape


def overlaid(run: Run, runs: Sequence[Run], fits: Callable[[Run], bool]) -> tuple[list[Run], str]:
    """The latest of those that fit the plot, and a word on any left out for want of room."""
    others = [other for other in runs if other != run and not other.hidden and fits(other)]
    note = say("Only the last {runs} other runs are drawn.", runs=_MOST_OVERLAID)
    return others[-_MOST_OVERLAID:], str(note) if len(others) > _MOST_OVERLAID else ""
