"""How long work reports its progress, and how it is cancelled."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Long work calls this often with the share done, from 0 to 1. To cancel, it raises Cancelled.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """The user no longer wants the result."""


def unwatched(share: float) -> None:
    """The progress of work that nobody waits on."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one part of a job, which runs from `start` to `end` of the whole."""
    return lambda share: progress(start + (end - start) * share)


def in_turn(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item, with an equal stage of the progress."""
    for place, item in enumerate(items):
        yield item, stage(progress, place / len(items), (place + 1) / len(items))
