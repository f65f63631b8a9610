"""A study that is open: its document with undo, what follows from it, and how it is looked at."""

import copy
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from explorer.session.core import edits
from explorer.session.core.document import Document, UndoList
from explorer.session.core.jobs import Jobs
from explorer.session.core.state import StudyState
from explorer.session.core.view_state import DATA, OVERVIEW, ViewState
from explorer.session.playback import Playback, Playing
from explorer.study.charts.axis import Axis
from explorer.study.data.selection import Selection
from explorer.study.run import Moment, Run

_READINGS_A_SECOND = 8


class OpenStudy(StudyState):
    def __init__(
        self, document: Document, view: ViewState, jobs: Jobs, touch: Callable[[], None]
    ) -> None:
        super().__init__(document, view, jobs, touch)
        self.playback = Playback(self)
        self.file_name = ""  # of the study file that the user opened or saved
        self._gliding: Moment | None = None
        self.frames: dict[str, tuple[Axis, Axis]] = {}  # as last drawn, to hold during a drag
        self.throttled = False  # whether only the views that follow a drag redraw in this frame
        self._hand_moved, self._next_reading = False, 0.0
        self._follow()

    @property
    def name(self) -> str:
        title, file = self.document.handout.title, self.file_name or self.document.table.source.name
        return f"{title} – {file}" if title.strip() else file

    def reshape(self, change: Callable[..., Selection], *arguments: Any) -> None:
        """Change the selection by a function of `shaping`, and show the run that would start."""
        selection = change(self.document.selection, *arguments)
        if selection != self.document.selection:
            self.playback.stop()
            self.edit(edits.select, selection)
            self.look(by_hand=True)

    def show_table(self, **choices: Any) -> None:
        """Turn to the rows in the Data workspace, with these other view choices."""
        self.look(workspace=DATA, data_page=OVERVIEW, enlarged=None, **choices)

    def select_rows(self, rows: Iterable[int] = ()) -> None:
        self.look(selected_rows=frozenset(rows), marked_row=None)

    def restore(self, run: Run) -> None:
        """Bring back this run's table, columns and settings."""
        self.typos.clear()
        self.edit(edits.restore_run, run)

    def undo(self) -> None:
        """Undo a step. A refused value never reached the document, so it is taken back first."""
        self._travel(self.undo_list if self.typos else self.undo_list.undone())

    def redo(self) -> None:
        self._travel(self.undo_list.redone())

    @property
    def pictured(self) -> Moment | None:
        """The moment as the plots have it: in play, on its way from one epoch to the next."""
        drawn = self.drawn
        return self._gliding if self.moment and drawn is self.moment else drawn

    @property
    def figures(self) -> object:
        """A key for views of figures, which changes only a few times a second during play.

        Nobody reads digits at the plots' frame rate, and drawing them takes a third of a frame.
        """
        if self.moment and isinstance(self.playback.phase, Playing) and self.view.epoch is None:
            return self.moment.run, int(time.monotonic() * _READINGS_A_SECOND)
        return self.drawn, self.moment and self.moment.run.outcome

    def still(self) -> "OpenStudy":
        """A copy that no later edit reaches, for a worker to draw plots of."""
        made = copy.copy(self)
        made.preparation, made.typos = copy.copy(self.preparation), {}
        made.preparation.preview = self.moment.run if self.moment else None  # none is to come
        made.view = replace(self.view, selected_rows=frozenset())
        return made

    def pose(self, moment: Moment) -> None:
        """Put the plots at this moment, until the next tick."""
        self.moment, self._gliding = moment.whole, moment

    def hand_moved(self) -> None:
        """Note a drag, during which the forecasts keep up only a few times a second."""
        self._hand_moved = True
        self.touch()

    def tick(self) -> None:
        self.throttled = self._hand_moved and time.monotonic() < self._next_reading
        if self.throttled:
            self.touch()
        elif self._hand_moved:
            self._hand_moved, self._next_reading = False, time.monotonic() + 1 / _READINGS_A_SECOND
        self.preparation.follow(self.document)
        self.playback.tick()
        self._find_moment()

    def close(self) -> None:
        self.playback.stop()
        super().close()

    def _travel(self, undo_list: UndoList) -> None:
        """Go to another place in the undo list, and show a run that comes back or changes."""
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
        self.playback.follow_document()
        super()._follow()

    def _find_moment(self) -> None:
        super()._find_moment()
        gliding = self.moment and self.playback.gliding(self.moment)
        if gliding != self._gliding:
            self._gliding = gliding
