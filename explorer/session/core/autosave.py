"""Keeps each study on disk, so that no runs are lost to closing, opening or a crash.

A window writes only files that it named itself, so no two windows overwrite each other. None is
deleted unasked, except by the later state of the same study.
"""

import contextlib
import secrets
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.faults import explain
from explorer.messages import Message, file_error, say
from explorer.session.core.document import Document
from explorer.session.core.jobs import Job, Jobs
from explorer.session.core.state import StudyState
from explorer.session.core.storage import is_intact, save_study
from explorer.session.core.view_state import ViewState

QUIET_SECONDS = 0.5  # a drag is kept once, at its end
_BEGUN = "%Y-%m-%d %H.%M.%S.%f"  # a file's name starts so, whichever window goes on with it
_BEGUN_LETTERS = 26


def kept_folder() -> Path:
    return user_data_path("descent-explorer", appauthor=False) / "studies"


def is_kept(path: Path) -> bool:
    return path.resolve().parent == kept_folder().resolve()


def kept_studies() -> list[Path]:
    """List the kept studies, with the one last worked on first."""
    stamps = {path: stamp(path) for path in kept_folder().glob(f"*{STUDY_SUFFIX}")}
    return [path for _, path in sorted(((at, p) for p, at in stamps.items() if at), reverse=True)]


def kept_title(path: Path) -> str:
    day, _space, rest = path.stem.partition(" ")
    time_of_day, _space, name = rest.partition(" ")
    return f"{name}  ({day} {time_of_day[:5].replace('.', ':')})"


def successor(path: Path) -> Path:
    """Return this kept study or, if a window has gone on with it since, that window's file."""
    later = (p for p in kept_studies() if p.name.startswith(path.name[:_BEGUN_LETTERS]))
    return path if path.exists() else next(later, path)


def stamp(path: Path) -> tuple[int, int] | None:
    """Return what differs each time that a file is replaced, or None if it is gone."""
    with contextlib.suppress(OSError):
        return (status := path.stat()).st_mtime_ns, status.st_ino
    return None


class _Place:
    """Where one window keeps one study, and the kept file that it went on from, if any."""

    def __init__(self, name: str, origin: Path | None) -> None:
        begun = origin.name[:_BEGUN_LETTERS] if origin else f"{datetime.now():{_BEGUN}}"
        self._name = f"{begun}.{secrets.token_hex(4)} {Path(name).name[:40]}{STUDY_SUFFIX}"
        self._origin, self._stamp = origin, origin and stamp(origin)

    @property
    def path(self) -> Path:
        return kept_folder() / self._name

    @property
    def is_latest(self) -> bool:
        """Whether it has a file, which no other window has gone on with."""
        return bool(stamp(self.path) or self._untouched_origin())

    def write(self, document: Document, view: ViewState) -> Message | None:
        """Keep this state of the study, or return why that failed."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            save_study(self.path, document, view, refer=True)
        except OSError as error:
            return file_error(self.path, error, writing=True).message
        except Exception as error:
            return explain(error)
        if origin := self._untouched_origin():
            with contextlib.suppress(OSError):
                origin.unlink()
        return None

    def _untouched_origin(self) -> Path | None:
        same = self._origin and self._stamp and stamp(self._origin) == self._stamp
        return self._origin if same else None


class Unkept(NamedTuple):
    document: Document
    view: ViewState


class Autosave:
    """One file for each study opened. A study stays in `unkept` until its write has landed."""

    _place: _Place  # of the open study

    def __init__(self, jobs: Jobs, warn: Callable[[Message, Callable[[], Unkept]], None]) -> None:
        """`warn` is given why a study could not be kept, and a way to get its latest state."""
        self._jobs, self._tell = jobs, warn
        self._study: StudyState | None = None
        self._seen: object = None
        self._due: float | None = None
        self._job: Job[None] | None = None
        self._refused: set[_Place] = set()
        self.unkept: dict[_Place, Unkept] = {}

    @property
    def waiting(self) -> bool:
        return self._due is not None

    def adopt(self, study: StudyState, path: Path | None) -> None:
        """Start on a study. One from a file needs no keeping until it changes."""
        self._study, self._seen = study, _fingerprint(study) if path else None
        origin = path if path and is_kept(path) else None
        self._place = _Place(study.document.table.source.name, origin)

    def note(self, study: StudyState) -> None:
        if (seen := _fingerprint(study)) == self._seen:
            return
        self._seen = seen
        if study.document.holds_work:
            self.unkept[self._place] = Unkept(study.document, study.view)
            self._due = time.monotonic() + QUIET_SECONDS

    def leave(self, study: StudyState) -> None:
        """Note what changes with no edit: a run in play, and the large file that is referred to."""
        orphaned = self._place.is_latest and not is_intact(study.document.table)
        if orphaned or any(run.outcome is None for run in study.document.runs):
            self._seen = None
        self.note(study)

    def tick(self) -> None:
        if self._study:
            self.note(self._study)
        if self._due is None or time.monotonic() < self._due or self._job in self._jobs.running:
            return
        self._due, batch, causes = None, {**self.unkept}, dict[_Place, Message]()
        self._job = self._jobs.start(
            None,
            lambda progress: causes.update(_keep(batch)),
            lambda _: self._landed(batch, causes),
        )

    def keep_now(self) -> Message | None:
        """Write all that is due, before closing. Return the cause if any work could not be kept."""
        if self._job:
            self._job.thread.join()  # or an older state could land last
        if study := self._study:
            self.leave(study)
            if study.document.holds_work and self._place in self.unkept:
                self.unkept[self._place] = Unkept(study.document, study.view)
            elif study.document.holds_work and self._place.is_latest:
                self._place.write(study.document, study.view)  # a failure loses only the view
        causes = _keep(self.unkept)
        self.unkept, self._due = {place: self.unkept[place] for place in causes}, None
        return next(iter(causes.values()), None)

    def saved(self, document: Document) -> None:
        """Note that the user has a file of it, so that failing to keep it loses nothing."""
        self.unkept = {p: each for p, each in self.unkept.items() if each.document != document}

    def _landed(self, batch: dict[_Place, Unkept], causes: dict[_Place, Message]) -> None:
        self._job = None  # it holds its studies, which may have been closed since
        for place, written in batch.items():
            if place not in causes:
                self._refused.discard(place)
                if self.unkept.get(place) is written:
                    del self.unkept[place]
            elif place not in self._refused:  # said once for each study
                self._refused.add(place)
                self._warn(causes[place], place, written)

    def _warn(self, cause: Message, place: _Place, unkept: Unkept) -> None:
        warning = say(
            "The study of {name} could not be kept for next time. {cause}",
            name=unkept.document.table.source.name,
            cause=cause,
        )
        self._tell(warning, lambda: self.unkept.get(place, unkept))


def _fingerprint(study: StudyState) -> object:
    return study.document, study.view.lesson, [run.outcome for run in study.document.runs]


def _keep(batch: dict[_Place, Unkept]) -> dict[_Place, Message]:
    """Write each, and return the causes of those that failed."""
    causes = {place: place.write(*each) for place, each in batch.items()}
    return {place: cause for place, cause in causes.items() if cause}
