"""How long work reports its progress, and how it is cancelled."""

from collections.abc import Callable

# Long work calls this often with the share done, from 0 to 1. To cancel, it raises Cancelled.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """The user no longer wants the result."""


def unwatched(share: float) -> None:
    """The progress of work that nobody waits on."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one part of a job, which runs from `start` to `end` of the whole."""
    return lambda share: progress(start + (end - start) * share)
