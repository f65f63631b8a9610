"""Bringing tables, studies and models into the window. A failure leaves what is open as it is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication

from explorer.exports.model_file import read_model
from explorer.exports.study_file import STUDY_SUFFIX, DataNotFound, read_study
from explorer.gui import dialogs
from explorer.gui.jobs import Job
from explorer.gui.keeping import Keeper
from explorer.gui.panels.reading import ReadingDialog
from explorer.gui.panels.saved_model import SavedModelDialog
from explorer.gui.preferences import Preferences, kept_folder
from explorer.gui.state import State
from explorer.messages import UserError, _, say
from explorer.progress import Progress
from explorer.study.data.samples import Sample
from explorer.study.lessons import Lesson
from explorer.study.study import Study, open_study, reread
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

_OPTIONS = ReadOptions()


class Opener:
    def __init__(self, state: State, keeper: Keeper) -> None:
        self._state, self._keeper = state, keeper
        self._job: Job[Any] | None = None

    def ask(self) -> None:
        patterns = f"{dialogs.TABLES} *{STUDY_SUFFIX} *.json"
        if path := dialogs.ask_open(_("Open"), _("Tables, studies and models"), patterns):
            self.open(path)

    def open(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix == STUDY_SUFFIX:
            self._open_study(path)
        elif suffix == ".json":
            self._state.jobs.start(
                say("Reading"),
                lambda progress: read_model(path),
                lambda model: SavedModelDialog(self._state, path.name, model).show(),
            )
        else:
            self._state.jobs.start(None, lambda progress: Source.of_file(path), self._read)

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        if text.strip():
            self._read(Source.of_text(_("pasted cells"), text))
        else:
            self._state.fail(UserError(say("Copy some cells from a spreadsheet first.")))

    def open_sample(self, sample: Sample, lesson: Lesson | None = None) -> None:
        def work(progress: Progress) -> Study:
            study = open_study(sample.source(), _OPTIONS, progress)
            return replace(study, selection=sample.selection)

        self._load(work, None, lesson=lesson)

    def reading_options(self) -> None:
        if desk := self._state.desk:
            table = desk.setup.table
            self._ask_options(table.source, table.options, bool(desk.runs.all))

    def _ask_options(self, source: Source, options: ReadOptions, clears_runs: bool = False) -> None:
        ReadingDialog(self._state, source, options, clears_runs, partial(self._read, source)).show()

    def _read(self, source: Source, options: ReadOptions = _OPTIONS) -> None:
        def failed(error: Exception) -> None:
            ask = partial(self._ask_options, source, options)
            self._state.fail(error, say("Reading options…"), ask)

        desk = self._state.desk
        work = partial(open_study, source, options)
        if desk and desk.setup.table.source is source:
            work = partial(reread, desk.study(), options)
        self._load(work, source.path, failed)

    def _open_study(self, path: Path, found: Path | None = None) -> None:
        def find() -> None:
            if data := dialogs.ask_open(_("Find the study's data"), _("Tables"), dialogs.TABLES):
                self._open_study(path, data)

        def failed(error: Exception) -> None:
            findable = isinstance(error, DataNotFound)
            self._state.fail(error, say("Find the data…") if findable else None, find)

        recent = None if path.parent == kept_folder() else path
        self._load(partial(read_study, path, found=found), recent, failed)

    def _load(
        self,
        work: Callable[[Progress], Study],
        recent: Path | None,
        failed: Callable[[Exception], None] | None = None,
        lesson: Lesson | None = None,
    ) -> None:
        def done(study: Study) -> None:
            self._keeper.keep_soon()
            self._state.open(study, lesson)
            if recent:
                Preferences().remember(recent)

        if self._job:
            self._job.cancel()
        self._job = self._state.jobs.start(say("Reading"), work, done, failed)
