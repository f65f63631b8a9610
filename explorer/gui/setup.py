"""The choices in the side panel, and the dataset and forecast that follow from them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from explorer.faults import explain
from explorer.gui.jobs import Job, Jobs
from explorer.messages import Message, UserError, say
from explorer.model.methods import METHODS
from explorer.model.settings import METHOD_OPTIONS, Settings
from explorer.study.data.dataset import Dataset
from explorer.study.data.selection import Selection, retarget
from explorer.study.run import Run
from explorer.study.study import prepare_fully
from explorer.tables.table import Table


class Setup:
    def __init__(
        self,
        table: Table,
        jobs: Jobs,
        touch: Callable[[], None],
        prepared: Callable[[], Iterable[Dataset]],
    ) -> None:
        self.table = table
        self._jobs, self._touch, self._prepared = jobs, touch, prepared
        self.selection = Selection("", ())
        self.settings = Settings()
        self.dataset: Dataset | None = None  # None while pending, or refused
        self.preview: Run | None = None  # the run that Train would start, at epoch 0
        self.typos: dict[str, Message] = {}  # by setting, where the typed value was refused
        self._refusal: Message | None = None
        self._job: Job[Dataset] | None = None

    @property
    def pending(self) -> bool:
        return self._job is not None and not self._job.cancelled

    @property
    def obstacle(self) -> Message | None:
        """Why these choices cannot be trained."""
        if self._job and self._job.cancelled:
            return say("Preparing was cancelled. Press Train to prepare again.")
        return next(iter(self.typos.values()), self._refusal)

    def matches(self, run: Run) -> bool:
        return not self.typos and (run.dataset.selection, run.settings) == (
            self.selection,
            self.settings,
        )

    def use(self, selection: Selection, settings: Settings) -> None:
        self.typos.clear()
        self._apply(selection, settings)

    def select(self, **changes: Any) -> None:
        self._reselect(replace(self.selection, **changes))

    def set_target(self, name: str) -> None:
        self._reselect(retarget(self.table, self.selection, name))

    def set(self, name: str, value: Any) -> None:
        """A value that is refused leaves the last good one in force, and blocks training."""
        self.typos.pop(name, None)
        try:
            if name == "scaling":
                settings = self.settings.rescaled(value)
            elif name == "method":
                settings = self.settings.with_method(value)
                for option in METHOD_OPTIONS.keys() - METHODS[value].options:
                    self.typos.pop(option, None)  # its field is disabled now
            else:
                settings = replace(self.settings, **{name: value})
        except UserError as error:
            self.typos[name] = error.message
            self._touch()
        else:
            self._apply(self.selection, settings)

    def resume(self) -> None:
        """Prepare again, after the user cancelled."""
        if self._job and self._job.cancelled:
            self._prepare()

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _reselect(self, selection: Selection) -> None:
        # A θ chosen on the surface belongs to the columns that it was chosen for.
        self._apply(selection, self.settings.rescaled(self.settings.scaling))

    def _apply(self, selection: Selection, settings: Settings) -> None:
        selection = replace(selection, seed=settings.seed)
        changed = selection != self.selection
        self.selection, self.settings = selection, settings
        if changed:
            self._prepare()
        elif self.dataset:
            self._ready(self.dataset)
        self._touch()

    def _prepare(self) -> None:
        self.cancel()
        self.dataset = self.preview = self._refusal = self._job = None
        known = next((d for d in self._prepared() if d.selection == self.selection), None)
        if known:
            self._ready(known)
        else:
            work = partial(prepare_fully, self.table, self.selection)
            self._job = self._jobs.start(say("Preparing"), work, self._ready, self._refuse)

    def _ready(self, dataset: Dataset) -> None:
        self.dataset, self._refusal, self._job = dataset, None, None
        try:
            self.preview = Run(dataset, self.settings)
        except UserError as error:
            self._refuse(error)

    def _refuse(self, error: Exception) -> None:
        self.preview, self._refusal, self._job = None, explain(error), None
