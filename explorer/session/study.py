"""A study that is open: its document with undo, what follows from it, and how it is looked at."""

import copy
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from explorer.messages import Message, UserError
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.session.checking import Checking
from explorer.session.choosing import Choosing
from explorer.session.core import edits
from explorer.session.core.document import Document
from explorer.session.core.jobs import Jobs
from explorer.session.core.preparation import Preparation
from explorer.session.core.undo import UndoList
from explorer.session.core.view_state import ViewState
from explorer.session.improving import Improving
from explorer.session.phases import Playing
from explorer.session.playback import Playback
from explorer.study.charts.axis import Axis
from explorer.study.run import Moment, Run

_READINGS_A_SECOND = 8


class OpenStudy:
    def __init__(
        self, document: Document, view: ViewState, jobs: Jobs, touch: Callable[[], None]
    ) -> None:
        self.undo_list = UndoList(document)
        self.view = view
        self.jobs, self.touch = jobs, touch
        self.typos: dict[str, Message] = {}  # by setting, where the typed value was refused
        self.preparation = Preparation(jobs)
        self.checking = Checking(jobs)
        self.choosing = Choosing(jobs)
        self.improving = Improving(jobs)
        self.playback = Playback(self)
        self.moment: Moment | None = None  # of the run on show; it holds still within a tick
        self._gliding: Moment | None = None
        self.frames: dict[str, tuple[Axis, Axis]] = {}  # as last drawn, to hold during a drag
        self.hurried = False  # whether this frame is for what follows the hand, and no more
        self._hand_moved, self._next_reading = False, 0.0
        self._follow()

    @property
    def document(self) -> Document:
        return self.undo_list.present

    def edit(
        self, change: Callable[..., Document], *arguments: Any, gesture: object = None
    ) -> None:
        """`change` is one of `edits`. Those in a row with one `gesture` are undone together."""
        self.undo_list = self.undo_list.after(change(self.document, *arguments), gesture)
        self._follow()

    def end_gesture(self) -> None:
        self.undo_list = self.undo_list.released()

    def undo(self) -> None:
        """A refused value never reached the document, so it is the first thing taken back."""
        self._travel(self.undo_list if self.typos else self.undo_list.undone())

    def redo(self) -> None:
        self._travel(self.undo_list.redone())

    def set(self, name: str, value: Any, *, typing: bool = False) -> None:
        """A value that is refused leaves the last good one in force, and blocks training."""
        self.typos.pop(name, None)
        try:
            self.edit(edits.set_value, name, value, gesture=name if typing else None)
        except UserError as error:
            self.typos[name] = error.message
            self.touch()
        for typo in self.typos.keys() & Settings.declarations().keys() - {name}:
            if Settings.declarations()[typo].objection(self.document.settings):
                del self.typos[typo]  # its field is disabled now

    def look(self, **choices: Any) -> None:
        """Change fields of the view state. That is no edit, and is not undone."""
        if (view := replace(self.view, **choices)) != self.view:
            self.view = view
            self._find_moment()
            self.touch()

    @property
    def obstacle(self) -> Message | None:
        """Why the document's choices cannot be trained."""
        return next(iter(self.typos.values()), self.preparation.obstacle)

    def matches(self, run: Run) -> bool:
        return not self.typos and self.document.matches(run)

    @property
    def drawn(self) -> Moment | None:
        """The moment on show or, before the first run, the start of the one to come."""
        preview = self.preparation.preview
        return self.moment or (preview.end() if preview else None)

    @property
    def pictured(self) -> Moment | None:
        """`drawn` as the plots have it: while it plays, on its way from one epoch to the next."""
        drawn = self.drawn
        return self._gliding if self.moment and drawn is self.moment else drawn

    @property
    def hand(self) -> Moment | None:
        """`drawn`, where its θ was placed by hand."""
        placed = self.moment is None and not isinstance(self.document.settings.start, str)
        return self.drawn if placed else None

    @property
    def best_by_hand(self) -> float | None:
        """The lowest J that the user has reached by hand on these rows."""
        drawn = self.drawn
        return self.view.bests_by_hand.get(drawn.run.bowl.lowest_cost) if drawn else None

    @property
    def usable(self) -> Moment | None:
        """The moment on show, where its θ is fit to predict with or to export."""
        return self.moment if self.moment and self.moment.outcome is not Outcome.DIVERGED else None

    @property
    def figures(self) -> object:
        """Stands for `drawn` in views of figures, and changes less often while a run plays.

        Nobody reads digits at the plots' frame rate, and drawing them takes a third of a frame.
        """
        if self.moment and isinstance(self.playback.phase, Playing) and self.view.epoch is None:
            return self.moment.run, int(time.monotonic() * _READINGS_A_SECOND)
        return self.drawn, self.moment and self.moment.run.outcome

    @property
    def notes(self) -> tuple[Message, ...]:
        """About the columns now chosen."""
        dataset = self.preparation.dataset
        return dataset.notes if dataset else self.document.table.notes

    def revision(self) -> list[tuple[object, ...]]:
        """Differs whenever a view of all the runs would."""
        return [(run, run.outcome, run.history.epoch) for run in self.document.runs]

    def still(self) -> "OpenStudy":
        """A copy that no later edit reaches, for a worker to draw plots of."""
        made = copy.copy(self)
        made.preparation, made.typos = copy.copy(self.preparation), {}
        made.preparation.preview = self.moment.run if self.moment else None  # none is to come
        made.view = replace(self.view, selected_rows=frozenset())
        return made

    def pose(self, moment: Moment) -> None:
        """For a still copy: put it at this moment."""
        self.moment, self._gliding = moment.whole, moment

    def hand_moved(self) -> None:
        """Forecasts, which are read and not watched, then keep up only a few times a second."""
        self._hand_moved = True
        self.touch()

    def tick(self) -> None:
        self.hurried = self._hand_moved and time.monotonic() < self._next_reading
        if self.hurried:
            self.touch()
        elif self._hand_moved:
            self._hand_moved, self._next_reading = False, time.monotonic() + 1 / _READINGS_A_SECOND
        self.preparation.follow(self.document)
        self.playback.tick()
        self._find_moment()

    def close(self) -> None:
        self.playback.stop()
        self.preparation.close()
        self.checking.close()
        self.choosing.close()
        self.improving.close()

    def _travel(self, undo_list: UndoList) -> None:
        """A run that comes back, or changes, is put on show."""
        self.playback.stop()
        self.typos.clear()
        self.preparation.sketch = None
        if undo_list.present.table.row_count != self.document.table.row_count:
            self.view = replace(self.view, selected_rows=frozenset(), marked_row=None)
        returned = [run for run in undo_list.present.runs if run not in self.document.runs]
        self.undo_list = undo_list
        if returned:
            self.playback.show(returned[-1].number)
        self._follow()

    def _follow(self) -> None:
        lesson = self.view.lesson
        if lesson and lesson.given.dataset.table.names != self.document.table.names:
            self.view = replace(self.view, lesson=None)  # its goal and runs name the old columns
        self.preparation.follow(self.document)
        self.playback.follow_document()
        self._find_moment()
        self.touch()

    def _find_moment(self) -> None:
        view, runs = self.view, self.document.runs
        run = self.document.run(view.shown)
        if run is None and runs:
            run = runs[-1]
            self.view = view = replace(view, shown=run.number, epoch=None, update=0)
        current = run and self.document.matches(run)
        before_lesson = view.lesson and run in view.lesson.earlier
        if self.preparation.sketch or (view.by_hand and (before_lesson or not current)):
            run = None
        moment = run.end() if run else None
        if run and view.epoch is not None and 0 <= view.epoch <= run.history.epoch:
            moment = Moment(run, view.epoch, view.update)
        if moment != self.moment:  # an equal one has its θ worked out already
            self.moment = moment
        gliding = self.moment and self.playback.gliding(self.moment)
        if gliding != self._gliding:
            self._gliding = gliding
