"""The dataset and the forecast that follow from the document's choices."""

from functools import partial

from explorer.messages import Message, UserError, say
from explorer.session.derived import Derived
from explorer.session.document import Document
from explorer.session.jobs import Jobs
from explorer.study.data.dataset import Dataset, prepare_fully
from explorer.study.run import Run


class Preparation:
    def __init__(self, jobs: Jobs) -> None:
        self._rows: Derived[Dataset] = Derived(jobs, say("Preparing"))
        self._planned: object = None
        self._refusal: Message | None = None
        self.preview: Run | None = None  # the run that Train would start, at epoch 0

    @property
    def dataset(self) -> Dataset | None:
        return self._rows.value

    @property
    def pending(self) -> bool:
        return self._rows.pending

    @property
    def obstacle(self) -> Message | None:
        if self._rows.cancelled:
            return say("Preparing was cancelled. Press Train to prepare again.")
        return self._rows.refusal or self._refusal

    def follow(self, document: Document) -> None:
        """Quick where nothing has changed, so it is called after every edit and on every tick."""
        key = document.table, document.selection
        if key != self._rows.key:
            known = [run.dataset for run in document.runs]
            if same := [each for each in known if (each.table, each.selection) == key]:
                self._rows.put(key, same[0])
            else:
                draws = [each.draw for each in known if each.draw]
                self._rows.want(key, partial(prepare_fully, *key, draws=draws))
        if self._planned != (self.dataset, document.settings):
            self._planned = self.dataset, document.settings
            self.preview = self._refusal = None
            try:
                self.preview = Run(self.dataset, document.settings) if self.dataset else None
            except UserError as error:
                self._refusal = error.message

    def resume(self, document: Document) -> None:
        if self._rows.cancelled:
            self._rows.forget()
            self.follow(document)

    def close(self) -> None:
        self._rows.forget()
