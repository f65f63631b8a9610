"""The runs of a study: which one is playing, which wait, and which moment is on show."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from explorer.gui.jobs import Job, Jobs
from explorer.gui.player import Player
from explorer.gui.setup import Setup
from explorer.messages import Message
from explorer.model.settings import Settings
from explorer.study.data.selection import Selection
from explorer.study.explain.verdict import Fix
from explorer.study.pace import paced
from explorer.study.run import Moment, Run

Naming = Callable[[Settings], Message]
_READINGS_A_SECOND = 8


class Runs:
    def __init__(
        self, setup: Setup, jobs: Jobs, touch: Callable[[], None], ended: Callable[[], None]
    ) -> None:
        self._setup, self._jobs, self._touch, self._ended = setup, jobs, touch, ended
        self.all: list[Run] = []
        self.moment: Moment | None = None
        self.player: Player | None = None
        self.speed = "normal"
        self._following = True  # whether the moment keeps up with its run's last epoch
        self._job: Job[None] | None = None
        self._queue: list[tuple[Selection, Settings]] = []
        self._awaited = False  # the head of the queue is in the side panel, being prepared
        self._naming: Naming | None = None
        self._stepping = False
        self._replay: tuple[float, float] | None = None  # the epoch reached, and when

    @property
    def playing(self) -> bool:
        return not self.player.paused if self.player else bool(self._queue)

    @property
    def replaying(self) -> bool:
        return self._replay is not None

    @property
    def active(self) -> bool:
        return bool(self.player or self._queue or self._replay)

    def revision(self) -> list[tuple[object, ...]]:
        """Differs whenever a view of all the runs would."""
        return [(run, run.name, run.hidden, run.outcome, run.history.epoch) for run in self.all]

    def reading(self) -> object:
        """Stands for the moment in views of figures, and changes less often while a run plays.

        Nobody reads digits at the plots' frame rate, and drawing them takes a third of a frame.
        """
        if self.moment and self.playing and self._following:
            return self.moment.run, int(time.monotonic() * _READINGS_A_SECOND)
        return self.moment

    def toggle(self) -> None:
        """Train, pause or resume."""
        if self.player:
            self.player.until = None if self.player.paused else self.player.run.history.epoch
            self.show(self.player.run)
        elif self._queue:
            self.stop()
        else:
            self._setup.resume()
            self._queue, self._awaited = [(self._setup.selection, self._setup.settings)], True
            self._naming, self._stepping = None, False
            self._touch()

    def train(
        self, choices: Iterable[tuple[Selection, Settings]], naming: Naming | None = None
    ) -> None:
        """Play these in turn, in place of what is playing. A named set plays fast."""
        self.stop()
        self._queue, self._naming, self._stepping = list(choices), naming, False

    def train_from(self, run: Run, theta: Iterable[float]) -> None:
        self.train([(run.dataset.selection, replace(run.settings, start=tuple(theta)))])

    def apply(self, run: Run, fix: Fix) -> None:
        if fix.settings:
            self.train([(fix.selection or run.dataset.selection, fix.settings)])
        elif fix.last_epoch and run.outcome:
            self.stop()
            run.extend(fix.last_epoch)
            self._setup.use(run.dataset.selection, run.settings)
            self._play(run)

    def step(self) -> None:
        """One epoch on: along the timeline, else by the run in play, else in a new run."""
        moment = self.moment
        if moment and moment.epoch < moment.run.history.epoch and not self._following:
            self.seek(moment.epoch + 1)
        elif self.player:
            self.player.until = max(self.player.until or 0, self.player.run.history.epoch) + 1
            self.show(self.player.run)
        elif not self._queue:
            self.toggle()
            self._stepping = True

    def step_update(self) -> None:
        """One update on, within the epoch."""
        if self.player and not self.player.paused:
            self.toggle()
        if self.moment and (following := self.moment.next_update()):
            self.moment, self._following, self._replay = following, False, None
            self._touch()
        else:
            self.step()

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self.player = self._replay = None
        self._queue, self._awaited = [], False
        self._touch()

    def set_speed(self, speed: str) -> None:
        self.speed = speed
        if self.player:
            self.player.speed = speed
        self._touch()

    def show(self, run: Run | None) -> None:
        self.moment, self._following, self._replay = run.end() if run else None, True, None
        self._touch()

    def seek(self, epoch: int) -> None:
        if self.moment:
            run = self.moment.run
            epoch = max(0, min(epoch, run.history.epoch))
            self.moment, self._replay = Moment(run, epoch), None
            self._following = epoch == run.history.epoch
            self._touch()

    def toggle_replay(self) -> None:
        if self.moment:
            start = 0 if self._following and not self.replaying else self.moment.epoch
            replay = None if self.replaying else (start, time.monotonic())
            self.seek(start)
            self._replay = replay

    def relabel(self, run: Run, name: str, hidden: bool) -> None:
        run.name, run.hidden = name.strip(), hidden
        self._touch()

    def delete(self, run: Run) -> None:
        if self.player and self.player.run is run:
            self.stop()
        self.all.remove(run)
        if self.moment and self.moment.run is run:
            self.show(self.all[-1] if self.all else None)
        self._touch()

    def tick(self) -> None:
        if self.player:
            self.player.note_frame()
            if not self._setup.matches(self.player.run):
                self._queue = []  # the user changed a choice, which the next run would undo
        if self._job and self._job not in self._jobs.running:
            self._job = self.player = None
            if not self._queue:
                self._ended()
        if self._queue and not self.player:
            self._start_next()
        moment = self.moment
        if moment and self._replay:
            (epoch, then), now, last = self._replay, time.monotonic(), moment.run.history.epoch
            epoch = paced(
                epoch, last, now - then, "fast" if self.speed == "instant" else self.speed
            )
            self.seek(int(epoch))
            self._replay = (epoch, now) if epoch < last else None
        elif moment and self._following and moment.epoch != moment.run.history.epoch:
            self.moment = moment.run.end()

    def _start_next(self) -> None:
        setup = self._setup
        if not self._awaited:
            setup.use(*self._queue[0])
            self._awaited = True
        if setup.obstacle:
            self.stop()
        elif setup.dataset:
            del self._queue[0]
            self._awaited = False
            number = max((run.number for run in self.all), default=0) + 1
            name = f"{number}: {self._naming(setup.settings)}" if self._naming else ""
            self.all.append(Run(setup.dataset, setup.settings, number, name))
            self._play(self.all[-1])

    def _play(self, run: Run) -> None:
        hurry = self._naming and self.speed != "instant"
        self.player = Player(run, "fast" if hurry else self.speed)
        if self._stepping:
            # Where an epoch has many updates, start before the first so that each can be seen.
            self.player.until = 1 if run.plan.rule.updates_per_epoch == 1 else 0
            self._stepping = False
        self._job = self._jobs.start(None, self.player.play)
        self.show(run)
