"""Keeps the last study on disk, so that closing or a crash loses no runs."""

from collections.abc import Callable

from explorer.exports.study_file import snapshot, write_study
from explorer.gui.jobs import Job
from explorer.gui.preferences import last_study_path
from explorer.gui.state import State
from explorer.messages import file_error
from explorer.progress import Progress, unwatched


class Keeper:
    def __init__(self, state: State) -> None:
        self._state = state
        self._job: Job[None] | None = None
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
        earlier = self._job.thread if self._job else None

        def write(progress: Progress) -> None:
            if earlier:  # or an older study could land last
                earlier.join()
            path = last_study_path()
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise file_error(path, error, writing=True) from error
            write_study(path, saved, source)

        return write
