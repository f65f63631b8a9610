"""Training, pausing, stepping and replaying runs.

The life of a run, as named phases:

Idle ─Train→ Waiting ─rows ready→ Playing ⇄ Paused
 ↑↓             ↑─── more to play ───┤        │
Replaying      Idle ←── ended, or Stop ───────┘
"""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from explorer.model.background import finish_in_background
from explorer.model.descent import Descent
from explorer.model.settings import Settings
from explorer.progress import Progress
from explorer.session.core import edits
from explorer.session.core.jobs import Job
from explorer.session.core.state import StudyState
from explorer.study.data.selection import Selection
from explorer.study.data.shaping import with_rows_since
from explorer.study.explain.verdict import Fix
from explorer.study.pace import INSTANT, Pace
from explorer.study.run import Moment, Run

# A tight numpy loop would hold the interpreter lock, and the window would stutter.
_BURST_SECONDS = 0.001
_IDLE_SECONDS = 0.004
_STEP_SECONDS = 0.25  # that a single step takes to glide
Choices = tuple[Selection, Settings]


class Player:
    """The worker's side of playback. The session sets `speed` and `until`; it only reads them."""

    def __init__(self, runs: Sequence[Run], speed: str, until: int | None) -> None:
        self.number = runs[0].number  # of the one to show
        self.descents = {run.number: run.descent for run in runs}
        self.speed = speed
        self.until = until  # while paused, the epoch to wait at
        self.reached = float(self.epoch)  # by the plots, which glide up to `epoch`

    @property
    def epoch(self) -> int:
        return max(descent.history.epoch for descent in self.descents.values())

    def play(self, progress: Progress) -> None:
        try:
            self._play(progress)
        except BaseException:
            for descent in self.descents.values():
                descent.stop()
            raise

    def _play(self, progress: Progress) -> None:
        def unpaced() -> bool:
            progress(0.0)
            return self.speed == INSTANT and self.until is None

        descents = self.descents.values()
        due, then = self.reached, time.monotonic()
        while any(each.outcome is None for each in descents) or self.reached < self.epoch:
            if unpaced():
                self.reached = math.inf
                for descent in descents:
                    finish_in_background(descent, unpaced)
                due, then = float(self.epoch), time.monotonic()
                continue
            now = time.monotonic()
            due, then = self._due(due, now - then), now
            for descent in descents:
                descent.advance(math.ceil(due), _BURST_SECONDS / len(descents))
            self.reached = due
            behind = any(not each.outcome and each.history.epoch < due for each in descents)
            time.sleep(_BURST_SECONDS if behind else _IDLE_SECONDS)

    def _due(self, epoch: float, seconds: float) -> float:
        until = self.until
        if until is None:
            if epoch < self._pace.epoch_at(1.0):
                return max(epoch, self._pace.after(epoch, seconds, self.speed))
            # An open-ended run may outlast the estimate that it was paced for.
            return max(epoch, *(descent.last_epoch for descent in self.descents.values()))
        if self.speed == INSTANT:
            return until
        return min(until, max(epoch, until - 1) + seconds / _STEP_SECONDS)

    @cached_property
    def _pace(self) -> Pace:
        return Pace([*self.descents.values()])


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


class Playback:
    def __init__(self, study: StudyState) -> None:
        self._study = study
        self.phase: Phase = Idle()

    @property
    def playing(self) -> bool:
        return isinstance(self.phase, Waiting | Playing)

    @property
    def active(self) -> bool:
        return not isinstance(self.phase, Idle)

    def toggle(self) -> None:
        """Train, pause or resume."""
        match self.phase:
            case Playing(player=player):
                self._hold(player.epoch)
            case Paused():
                self._hold(None)
            case Waiting():
                self.stop()
            case _:
                self._wait(RunQueue())

    def train(self, choices: Iterable[Choices], fast: bool = False, gesture: object = None) -> None:
        """Play these in turn, in place of what is playing. `gesture` is of an edit just made."""
        self.stop()
        self._go_on(RunQueue(tuple(choices), fast, gesture=gesture or object()))

    def race(self, field: Sequence[Settings]) -> None:
        """Play these all at once. The first is put on show."""
        self.stop()
        first = self._study.document.selection, field[0]
        self._go_on(RunQueue((first,), concurrent=tuple(field[1:])))

    def train_from(self, run: Run, theta: Iterable[float]) -> None:
        self.train([(run.dataset.selection, replace(run.settings, start=tuple(theta)))])

    def apply(self, run: Run, fix: Fix) -> None:
        if fix.settings:
            then, settings = run.dataset.selection, fix.settings
            proposed = fix.selection or then
            selection = with_rows_since(proposed, then, self._study.document.selection)
            if selection != proposed:  # other rows may have other categories, and so another θ
                settings = settings.rescaled(settings.scaling)
            self.train([(selection, settings)])
        elif fix.last_epoch and run.outcome:
            self.stop()
            longer, queue = run.extended(fix.last_epoch), RunQueue()
            self._study.typos.clear()
            choices = longer.dataset.selection, longer.settings
            self._study.edit(edits.use, *choices, gesture=queue.gesture)
            self._play([longer], queue, None)

    def step(self) -> None:
        """Go one epoch on: along the timeline, else by the run in play, else in a new run."""
        study, phase = self._study, self.phase
        moment = study.moment
        if moment and study.view.epoch is not None and moment.epoch < moment.run.history.epoch:
            self.move(1)
        elif isinstance(phase, Underway):
            self._hold(max(phase.player.until or 0, phase.player.epoch) + 1)
        elif not isinstance(phase, Waiting):
            self._wait(RunQueue(), stepping=True)

    def step_update(self) -> None:
        """Go one update on, within the epoch."""
        if isinstance(self.phase, Playing):
            self.toggle()
        moment = self._study.moment
        if moment and (following := moment.next_update()):
            self._end_replay()
            self._study.look(epoch=following.epoch, update=following.update)
        else:
            self.step()

    def stop(self) -> None:
        if isinstance(self.phase, Underway):
            self.phase.job.cancel()
        self._enter(Idle())

    def show(self, number: int) -> None:
        self._end_replay()
        self._study.look(shown=number, epoch=None, update=0, by_hand=False)

    def seek(self, epoch: int) -> None:
        """Show this epoch, or the nearest stored one if replaying it would hold up the window."""
        if moment := self._study.moment:
            history = moment.run.history
            self._show_epoch(history.nearest_quick(max(0, min(epoch, history.epoch))))

    def move(self, way: int) -> None:
        """Show the next epoch, forward or back, that can be shown at once."""
        if moment := self._study.moment:
            history, epoch = moment.run.history, moment.epoch
            near = (history.nearest_quick(epoch + way * 2**power) for power in range(25))
            self._show_epoch(next((each for each in near if (each - epoch) * way > 0), epoch))

    def toggle_replay(self) -> None:
        if isinstance(self.phase, Replaying):
            self._enter(Idle())
        elif isinstance(self.phase, Idle) and (moment := self._study.moment):
            start, run = self._study.view.epoch or 0, moment.run
            concurrent = (each for each in self._study.document.runs if each.races(run))
            pace = Pace([each.descent for each in (run, *concurrent)])
            self.seek(start)
            self._enter(Replaying(pace, start, time.monotonic()))

    def gliding(self, moment: Moment) -> Moment:
        """The moment on show as the plots have it, which may be between two epochs."""
        phase, run = self.phase, moment.run
        if isinstance(phase, Replaying):
            near = run.near(phase.epoch)
        elif isinstance(phase, Underway) and run.number in phase.player.descents:
            reached = phase.player.reached
            if self._study.view.epoch is not None or reached >= moment.epoch:
                return moment
            near = run.near(reached)
        else:
            return moment
        return near if near.glide or not near.epoch else moment

    def tick(self) -> None:
        study, phase = self._study, self.phase
        if isinstance(phase, Underway):
            phase.player.speed = self._speed(phase.queue)
            if phase.job not in study.jobs.running:
                run = study.document.run(phase.player.number)
                # The user may have changed a choice meanwhile, which the next run would undo.
                self._go_on(phase.queue if run and study.matches(run) else RunQueue())
        if isinstance(self.phase, Waiting):
            self._start(self.phase)
        elif isinstance(self.phase, Replaying):
            self._replay(self.phase)

    def follow_document(self) -> None:
        """Stop a run in play that has been deleted or undone."""
        if isinstance(self.phase, Underway):
            kept = {run.descent for run in self._study.document.runs}
            if not kept.issuperset(self.phase.player.descents.values()):
                self.stop()

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self._study.touch()

    def _wait(self, queue: RunQueue, stepping: bool = False) -> None:
        self._study.preparation.resume(self._study.document)
        self._enter(Waiting(queue, stepping))

    def _go_on(self, queue: RunQueue) -> None:
        names = {*self._study.document.table.names}  # one may have been renamed meanwhile
        if not queue.later or not names.issuperset(queue.later[0][0].columns):
            self._enter(Idle())
            return
        first, *rest = queue.later
        self._study.typos.clear()
        self._study.edit(edits.use, *first, gesture=queue.gesture)
        self._wait(replace(queue, later=tuple(rest)))

    def _start(self, waiting: Waiting) -> None:
        study, queue = self._study, waiting.queue
        if study.obstacle:
            self.stop()
        elif preview := study.preparation.preview:
            # The preview's plan has its forecasts already, which are slow with many terms.
            number, descent = (
                study.document.next_number,
                Descent(preview.plan, preview.holdout_cost),
            )
            runs = [Run(preview.dataset, preview.settings, number, made=descent)]
            runs += [Run(preview.dataset, s, n) for n, s in enumerate(queue.concurrent, number + 1)]
            # Where an epoch has many updates, stepping starts before the first, to show each.
            first = int(runs[0].plan.rule.updates_per_epoch == 1)
            self._play(runs, queue, first if waiting.stepping else None)

    def _play(self, runs: Sequence[Run], queue: RunQueue, until: int | None) -> None:
        for run in runs:
            self._study.edit(edits.put_run, run, gesture=queue.gesture)
        player = Player(runs, self._speed(queue), until)
        job = self._study.jobs.start(None, player.play)
        self._enter((Playing if until is None else Paused)(queue, player, job))
        self.show(player.number)

    def _hold(self, until: int | None) -> None:
        if isinstance(phase := self.phase, Underway):
            phase.player.until = until
            self._enter((Playing if until is None else Paused)(*vars(phase).values()))
            shown = self._study.view.shown
            self.show(shown if shown and shown in phase.player.descents else phase.player.number)

    def _speed(self, queue: RunQueue) -> str:
        speed = self._study.view.speed
        return "fast" if queue.fast and speed != INSTANT else speed

    def _show_epoch(self, epoch: int) -> None:
        self._end_replay()
        if moment := self._study.moment:
            last = epoch == moment.run.history.epoch
            self._study.look(epoch=None if last else epoch, update=0)

    def _end_replay(self) -> None:
        if isinstance(self.phase, Replaying):
            self._enter(Idle())

    def _replay(self, replaying: Replaying) -> None:
        moment, speed, now = self._study.moment, self._study.view.speed, time.monotonic()
        last = moment.run.history.epoch if moment else 0
        speed = "fast" if speed == INSTANT else speed
        epoch = replaying.pace.after(replaying.epoch, now - replaying.at, speed)
        self.seek(int(epoch))
        self._enter(Replaying(replaying.pace, epoch, now) if epoch < last else Idle())
