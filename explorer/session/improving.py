"""The one search for a better model that a study has at a time. It starts only when asked."""

from functools import partial

from explorer.messages import say
from explorer.session.core.jobs import Derived, Jobs
from explorer.study.run import Run
from explorer.study.selection.improve.search import Findings, improve


class Improving:
    def __init__(self, jobs: Jobs) -> None:
        self.search: Derived[Findings] = Derived(jobs, say("Searching"))
        self._start: Run | None = None

    def begin(self, run: Run) -> None:
        self.close()
        self._start = run
        self.search.want(run, partial(improve, run.dataset, run.settings))

    def concerns(self, run: Run) -> bool:
        """Whether the search began at this model, or found it."""
        start, found = self._start, self.search.value
        if start is None or start.dataset.table is not run.dataset.table:
            return False
        if found:
            return any(each.is_model_of(run) for each in (found.now, *found.candidates))
        return (start.dataset.selection, start.settings) == (run.dataset.selection, run.settings)

    def close(self) -> None:
        self.search.forget()
        self._start = None
