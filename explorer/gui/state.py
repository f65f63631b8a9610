"""All that the window shows. Views read it, ask it for changes, and redraw on `changed`."""

import gc
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from explorer.faults import details, explain, is_expected
from explorer.gui.jobs import Jobs
from explorer.gui.runs import Runs
from explorer.gui.setup import Setup
from explorer.messages import Message
from explorer.study.explain.verdict import Tone
from explorer.study.lessons import Lesson
from explorer.study.predict.prediction import Case
from explorer.study.run import Moment
from explorer.study.study import Study

FRAME_MS = 20
_RELEASE_MS = 500  # by when the views have let go of a closed study


@dataclass(frozen=True, eq=False)
class Notice:
    tone: Tone
    message: Message
    button: Message | None = None
    action: Callable[[], object] | None = None
    details: str = ""  # of a fault, to copy


@dataclass(eq=False)
class Desk:
    """An open study, and how the user is looking at it."""

    setup: Setup
    runs: Runs
    checksum: str
    lesson: Lesson | None = None
    plot: str = "surface"
    panel: str = "model"
    table_on_show: bool = False
    enlarged: bool = False  # the lower views take the whole height
    more: bool = False
    marked_row: int | None = None
    log_cost: bool = True
    log_epochs: bool = True
    case: Case | None = None  # typed into the Predict panel

    @property
    def moment(self) -> Moment | None:
        """The run on show or, before the first run, the start of the one to come."""
        preview = self.setup.preview
        return self.runs.moment or (preview.end() if preview else None)

    @property
    def notes(self) -> tuple[Message, ...]:
        """About the columns now chosen."""
        return self.setup.dataset.notes if self.setup.dataset else self.setup.table.notes

    def study(self) -> Study:
        setup, shown = self.setup, self.runs.moment
        runs = tuple(self.runs.all)
        return Study(
            setup.table,
            self.checksum,
            setup.selection,
            setup.settings,
            runs,
            shown.run if shown else None,
        )


class State(QObject):
    changed = Signal()
    run_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.desk: Desk | None = None
        self.notice: Notice | None = None
        self._touched = False
        self.jobs = Jobs(self.touch, self.fail)
        self._frames = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self.tick)

    @property
    def idle(self) -> bool:
        return not self._frames.isActive()

    def touch(self) -> None:
        """Ask for a frame. Many changes between two frames cost one redraw."""
        self._touched = True
        if self.idle:
            self._frames.start()

    def tick(self) -> None:
        if not (self._touched or self.jobs.running or (self.desk and self.desk.runs.active)):
            self._frames.stop()  # only after a quiet frame, so that a drag keeps its rhythm
            return
        self._touched = False
        self.jobs.collect()
        if self.desk:
            self.desk.runs.tick()
        self.changed.emit()

    def open(self, study: Study, lesson: Lesson | None = None) -> None:
        speed = self.desk.runs.speed if self.desk else "normal"
        self._leave()
        if self.desk:  # its table may be huge, and an idle window would never collect it
            QTimer.singleShot(_RELEASE_MS, self, lambda: gc.collect())
        setup = Setup(study.table, self.jobs, self.touch, lambda: (r.dataset for r in runs.all))
        runs: Runs = Runs(setup, self.jobs, self.touch, self.run_ended.emit)
        runs.all, runs.speed = list(study.runs), speed
        runs.show(study.shown)
        setup.use(study.selection, study.settings)
        self.desk = desk = Desk(setup, runs, study.checksum, lesson)
        self.tell(Notice(Tone.WARNING, study.notes[0]) if study.notes else None)
        if lesson:
            desk.plot, desk.panel = lesson.plot, lesson.panel
            desk.log_cost = desk.log_epochs = lesson.log_axes
            runs.train(lesson.runs)

    def look(self, **choices: object) -> None:
        """Change how the desk is looked at, by the names of its fields."""
        if self.desk and any(getattr(self.desk, name) != value for name, value in choices.items()):
            vars(self.desk).update(choices)
            self.touch()

    def tell(self, notice: Notice | None) -> None:
        self.notice = notice
        self.touch()

    def fail(
        self,
        error: BaseException,
        button: Message | None = None,
        action: Callable[[], object] | None = None,
    ) -> None:
        """The button is offered for bad input. A fault offers its details instead."""
        trace = "" if is_expected(error) else details(error)
        if not trace or not self.notice or self.notice.details != trace:  # once, if every frame
            self.tell(Notice(Tone.BAD, explain(error), button, action, trace))

    def shut_down(self) -> None:
        self._leave()
        self.jobs.finish()
        self._frames.stop()

    def _leave(self) -> None:
        if self.desk:
            self.desk.runs.stop()
            self.desk.setup.cancel()
