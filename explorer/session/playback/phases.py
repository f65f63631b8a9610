"""The life of a run, as named states.

Idle ─Train→ Waiting ─rows ready→ Playing ⇄ Paused
 ↑↓             ↑─── more to play ───┤        │
Replaying      Idle ←── ended, or Stop ───────┘
"""

from dataclasses import dataclass, field

from explorer.model.settings import Settings
from explorer.session.core.jobs import Job
from explorer.session.playback.player import Player
from explorer.study.data.selection import Selection
from explorer.study.pace import Pace

Choices = tuple[Selection, Settings]


@dataclass(frozen=True)
class RunQueue:
    """What one command has still to play. All of it is one step of undo."""

    later: tuple[Choices, ...] = ()
    fast: bool = False
    concurrent: tuple[Settings, ...] = ()  # they play at the same time as the next run
    gesture: object = field(default_factory=object)


@dataclass(frozen=True)
class Idle:
    pass


@dataclass(frozen=True)
class Waiting:
    """The phase in which the rows of the document's choices are being prepared."""

    queue: RunQueue
    stepping: bool = False


@dataclass(frozen=True)
class Underway:
    queue: RunQueue
    player: Player
    job: Job[None]


class Playing(Underway):
    pass


class Paused(Underway):
    pass


@dataclass(frozen=True)
class Replaying:
    pace: Pace
    epoch: float
    at: float  # the time when it got there


Phase = Idle | Waiting | Playing | Paused | Replaying
