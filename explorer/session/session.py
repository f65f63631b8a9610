"""One window's open study, jobs and latest notice, and what it needs of the host that shows it."""

import gc
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.faults import details, explain, is_expected
from explorer.messages import Message, _, joined, say
from explorer.session.core.autosave import Autosave, Unkept
from explorer.session.core.document import Document
from explorer.session.core.jobs import Job, Jobs
from explorer.session.core.storage import save_study
from explorer.session.core.view_state import ViewState
from explorer.session.study import OpenStudy
from explorer.study.charts.palette import Palette
from explorer.study.explain.verdict import Tone
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

_RELEASE_SECONDS = 0.3  # by when the views have let go of a closed study
_GRACE_SECONDS = 1.0
Action = Callable[[], object] | None  # of a notice's button


class Host(Protocol):
    def wake(self) -> None:
        """Ask for `tick` to be called soon, and again for as long as it returns true."""

    def ask_open(self, title: str, kind: str, patterns: str) -> Path | None: ...

    def ask_save(self, title: str, stem: str, kinds: Mapping[str, object]) -> Path | None:
        """Ask where to save a file. `kinds` has a title for each suffix, the default first."""

    def ask_reading(
        self, source: Source, options: ReadOptions, apply: Callable[[ReadOptions], None]
    ) -> None: ...

    def ask_text(self, title: str, name: str, text: str, apply: Callable[[str], None]) -> None: ...

    def show_model(self, name: str, model: TrainedModel) -> None: ...

    def picture(self) -> bytes:
        """The workspace on show, as a PNG."""

    def palette(self) -> Palette:
        """The colours of the plots on show."""

    def copy(self, text: str) -> None: ...

    def pasted(self) -> str: ...

    def remember(self, path: Path) -> None:
        """Add a path to the recent files."""


@dataclass(frozen=True, eq=False)
class Notice:
    tone: Tone
    message: Message
    button: Message | None = None
    action: Action = None
    details: str = ""  # of a fault, to copy


class Session:
    """One window's state, used by one thread. Workers get frozen input; `tick` collects."""

    def __init__(self, host: Host, view: ViewState | None = None) -> None:
        self.host = host
        self.study: OpenStudy | None = None
        self.notice: Notice | None = None
        self.jobs = Jobs(self.touch, self.fail)
        self.loading: Job[Any] | None = None  # a later file cancels it, and so always wins
        self.autosave = Autosave(self.jobs, self._offer_to_save)
        self._first_view = view or ViewState()
        self._touched = False
        self._release_at: float | None = None

    @property
    def current(self) -> OpenStudy:
        """The open study, for what only its own pages and commands can ask for."""
        if self.study is None:
            raise RuntimeError("No table is open")
        return self.study

    @property
    def next_view(self) -> ViewState:
        """How a table that is opened now is looked at."""
        return self.study.view.for_another_table() if self.study else self._first_view

    def touch(self) -> None:
        """Ask for a frame. Many changes between two frames cost one redraw."""
        self._touched = True
        self.host.wake()

    def tick(self) -> bool:
        """Collect results and advance playback. Return whether there may be more to draw."""
        study = self.study
        waiting = self.jobs.running or self.autosave.waiting or self._release_at
        if not (self._touched or waiting or (study and study.playback.active)):
            return False
        self._touched = False
        self.jobs.collect()
        if self.study:
            self.study.tick()
        self.autosave.tick()
        if self._release_at and time.monotonic() > self._release_at:
            self._release_at = None
            gc.collect()  # its table may be huge, and an idle window would never collect it
        return True

    def open(self, document: Document, view: ViewState, file: Path | None = None) -> OpenStudy:
        """Open a document in place of the last. `file` is the study file that it came from."""
        if self.study:
            self.study.close()
            self.autosave.leave(self.study)
            self._release_at = time.monotonic() + _RELEASE_SECONDS + self.autosave.waiting
        self.study = OpenStudy(document, view, self.jobs, self.touch)
        self.autosave.adopt(self.study, file)
        self.tell(None)
        return self.study

    def tell(self, notice: Notice | None) -> None:
        self.notice = notice
        self.touch()

    def warn(self, message: Message, button: Message | None = None, action: Action = None) -> None:
        self.tell(Notice(Tone.WARNING, message, button, action))

    def report(self, done: Message, doubt: Message | None = None) -> None:
        """Tell of work that is done. It is good news, unless there is a doubt to add."""
        self.tell(Notice(Tone.WARNING, joined(done, doubt)) if doubt else Notice(Tone.GOOD, done))

    def fail(
        self, error: BaseException, button: Message | None = None, action: Action = None
    ) -> None:
        """Show an error. Bad input gets the button; a fault offers its details instead."""
        if is_expected(error):
            self.tell(Notice(Tone.BAD, explain(error), button, action))
        elif (trace := details(error)) != (self.notice and self.notice.details):  # once only
            copy = partial(self.host.copy, trace)
            self.tell(Notice(Tone.BAD, explain(error), say("Copy the details"), copy, trace))

    def save_as(self, document: Document, view: ViewState) -> None:
        source, kinds = document.table.source, {STUDY_SUFFIX: _("Study")}
        if not (path := self.host.ask_save(_("Save the study"), Path(source.name).stem, kinds)):
            return
        whole = say("Saved the study, with its data, to {path}.", path=path)
        doubt = say(
            "{name} has changed or gone since it was read, so the study holds the table as you see "
            "it, and cannot read it under other options.",
            name=source.name,
        )

        def done(intact: bool) -> None:
            if self.study and self.study.document.table.source is source:
                self.study.file_name = path.name
            self.autosave.saved(document)
            self.host.remember(path)
            self.report(whole, None if intact else doubt)

        work = partial(save_study, path, document, view)
        self.jobs.start(say("Writing"), work, done, writes=True)

    def _offer_to_save(self, warning: Message, latest: Callable[[], Unkept]) -> None:
        self.warn(warning, say("Save the study…"), lambda: self.save_as(*latest()))

    @property
    def wrote_well(self) -> bool:
        """Whether the latest notice leaves nothing to read before closing."""
        return self.notice is None or self.notice.tone is Tone.GOOD

    def unfinished_writes(self) -> Message | None:
        """What closing now would cut short. A file that is nearly written is waited for."""
        deadline = time.monotonic() + _GRACE_SECONDS
        writing = self.jobs.writing
        for job in writing:
            job.thread.join(max(0.0, deadline - time.monotonic()))
        if any(job.thread.is_alive() for job in writing):
            return say("A file is still being written. Closing now discards it.")
        self.jobs.collect()
        if any(job.error for job in writing) and self.notice:
            return self.notice.message
        return None

    def unkept_work(self) -> Message | None:
        """Save all that can be saved, and say what closing now would lose."""
        cause = self.autosave.keep_now()
        return say("{cause} Closing now discards the runs.", cause=cause) if cause else None

    def close(self) -> None:
        if self.study:
            self.study.close()
        self.jobs.cancel_all()
