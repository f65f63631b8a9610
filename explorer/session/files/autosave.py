"""Keeps the last few studies on disk, so that no runs are lost to closing, opening or a crash."""

import contextlib
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from weakref import WeakKeyDictionary

from platformdirs import user_data_path

from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.faults import explain
from explorer.messages import Message, file_error, say
from explorer.session.core.document import Document
from explorer.session.core.jobs import Job
from explorer.session.core.view_state import ViewState
from explorer.session.files.saving import save_as
from explorer.session.files.storage import save_study
from explorer.session.session import Notice, Session
from explorer.session.study import OpenStudy
from explorer.study.explain.verdict import Tone
from explorer.tables.table import Table

MOST_KEPT = 10
QUIET_SECONDS = 0.5  # a drag is kept once, at its end
_STAMP = "%Y-%m-%d %H.%M.%S.%f"


def kept_folder() -> Path:
    return user_data_path("descent-explorer", appauthor=False) / "studies"


def kept_studies() -> list[Path]:
    """The one last worked on comes first."""
    changed = {}
    with contextlib.suppress(OSError):  # another window may be clearing old ones away
        for path in kept_folder().glob(f"*{STUDY_SUFFIX}"):
            changed[path] = path.stat().st_mtime_ns, path.name
    return sorted(changed, key=changed.__getitem__, reverse=True)


def kept_title(path: Path) -> str:
    day, _space, rest = path.stem.partition(" ")
    time_of_day, _space, name = rest.partition(" ")
    return f"{name}  ({day} {time_of_day[:5].replace('.', ':')})"


@dataclass(frozen=True)
class Unkept:
    document: Document
    view: ViewState


class Autosave:
    """One file for each table opened. A study stays in `unkept` until its write has landed."""

    def __init__(self, session: Session) -> None:
        self._session, self._jobs = session, session.jobs
        self._paths: WeakKeyDictionary[Table, Path] = WeakKeyDictionary()
        self._seen: object = None
        self._due: float | None = None
        self._job: Job[None] | None = None
        self._refused: set[Path] = set()
        self.unkept: dict[Path, Unkept] = {}

    @property
    def waiting(self) -> bool:
        return self._due is not None

    def adopt(self, study: OpenStudy, path: Path | None) -> None:
        """A study from a file needs no keeping until it changes. A kept one keeps its file."""
        self._seen = _fingerprint(study) if path else None
        if path and kept_folder().resolve() == path.resolve().parent:
            self._paths[study.document.table_as_read] = kept_folder() / path.name

    def note(self, study: OpenStudy) -> None:
        if (seen := _fingerprint(study)) == self._seen:
            return
        self._seen, document = seen, study.document
        if document.holds_work:
            name = f"{datetime.now():{_STAMP}} {Path(document.table.source.name).name[:40]}"
            path = self._paths.setdefault(
                document.table_as_read, kept_folder() / f"{name}{STUDY_SUFFIX}"
            )
            self.unkept[path] = Unkept(document, study.view)
            self._due = time.monotonic() + QUIET_SECONDS

    def leave(self, study: OpenStudy) -> None:
        """A run in play has gone on since it was noted, and will not be heard of again."""
        if any(run.outcome is None for run in study.document.runs):
            self._seen = None
        self.note(study)

    def tick(self) -> None:
        if self._session.study:
            self.note(self._session.study)
        if self._due is None or time.monotonic() < self._due or self._job in self._jobs.running:
            return
        self._due, batch, causes = None, {**self.unkept}, dict[Path, Message]()
        self._job = self._jobs.start(
            None,
            lambda progress: causes.update(_keep(batch)),
            lambda _: self._landed(batch, causes),
        )

    def keep_now(self) -> Message | None:
        """Before closing. Gives the cause if any work could not be kept."""
        if self._job:
            self._job.thread.join()  # or an older state could land last
        if study := self._session.study:
            self.note(study)
            if path := self._paths.get(study.document.table_as_read):
                latest = study.document if study.document.holds_work else None
                self.unkept |= {path: Unkept(latest, study.view)} if latest else {}
        causes = _keep(self.unkept)
        self.unkept, self._due = {path: self.unkept[path] for path in causes}, None
        return next(iter(causes.values()), None)

    def saved(self, document: Document) -> None:
        """The user has a file of it, so failing to keep it loses nothing."""
        self.unkept = {p: each for p, each in self.unkept.items() if each.document != document}
        if self._paths.get(document.table_as_read) in self._refused:
            del self._paths[document.table_as_read]

    def _landed(self, batch: dict[Path, Unkept], causes: dict[Path, Message]) -> None:
        self._job = None  # it holds its studies, which may have been closed since
        for path, written in batch.items():
            if path not in causes:
                self._refused.discard(path)
                if self.unkept.get(path) is written:
                    del self.unkept[path]
            elif path not in self._refused:  # said once for each study
                self._refused.add(path)
                self._warn(causes[path], written)

    def _warn(self, cause: Message, unkept: Unkept) -> None:
        warning = say(
            "The study of {name} could not be kept for next time. {cause}",
            name=unkept.document.table.source.name,
            cause=cause,
        )

        def save() -> None:
            study = self._session.study
            still_open = study and study.document.table_as_read is unkept.document.table_as_read
            save_as(
                self._session,
                study.document if study and still_open else unkept.document,
                unkept.view,
            )

        self._session.tell(Notice(Tone.WARNING, warning, say("Save the study…"), save))


def _fingerprint(study: OpenStudy) -> object:
    return study.document, [run.outcome for run in study.document.runs]


def _keep(batch: dict[Path, Unkept]) -> dict[Path, Message]:
    """Writes each, and gives the causes of those that failed."""
    causes = {}
    for path, each in batch.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            save_study(path, each.document, each.view, refer=True)
            for old in kept_studies()[MOST_KEPT:]:
                old.unlink(missing_ok=True)
        except OSError as error:
            causes[path] = file_error(path, error, writing=True).message
        except Exception as error:
            causes[path] = explain(error)
    return causes
