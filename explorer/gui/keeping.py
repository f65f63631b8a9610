"""Keeps the last few studies on disk, so that no runs are lost to closing, opening or a crash."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from weakref import WeakKeyDictionary

from explorer.exports.study_file import STUDY_SUFFIX, snapshot, write_study
from explorer.gui.jobs import Job
from explorer.gui.preferences import kept_folder
from explorer.gui.state import Desk, State
from explorer.messages import file_error
from explorer.progress import Progress, unwatched

MOST_KEPT = 10
_STAMP = "%Y-%m-%d %H.%M.%S.%f"


def kept_studies() -> list[Path]:
    """The newest first: their names start with the time."""
    return sorted(kept_folder().glob(f"*{STUDY_SUFFIX}"), reverse=True)


def kept_title(path: Path) -> str:
    day, _space, rest = path.stem.partition(" ")
    time, _space, name = rest.partition(" ")
    return f"{name}  ({day} {time[:5].replace('.', ':')})"


class Keeper:
    def __init__(self, state: State) -> None:
        self._state = state
        self._job: Job[None] | None = None
        self._paths: WeakKeyDictionary[Desk, Path] = WeakKeyDictionary()
        state.run_ended.connect(self.keep_soon)

    def keep_soon(self) -> None:
        if write := self._writer():
            # A failure is reported on closing, when it would matter.
            self._job = self._state.jobs.start(None, write, failed=lambda error: None, writes=True)

    def keep_now(self) -> None:
        if write := self._writer():
            write(unwatched)

    def _writer(self) -> Callable[[Progress], None] | None:
        desk = self._state.desk
        if not desk or not desk.runs.all:
            return None
        saved, source = snapshot(desk.study()), desk.setup.table.source
        name = f"{datetime.now():{_STAMP}} {Path(source.name).name[:40]}{STUDY_SUFFIX}"
        path = self._paths.setdefault(desk, kept_folder() / name)
        earlier = self._job.thread if self._job else None

        def write(progress: Progress) -> None:
            if earlier:  # or an older state could land last
                earlier.join()
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_study(path, saved, source)
                for old in kept_studies()[MOST_KEPT:]:
                    old.unlink(missing_ok=True)
            except OSError as error:
                raise file_error(path, error, writing=True) from error

        return write
