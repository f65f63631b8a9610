"""The dataset and the forecast that follow from the document's choices."""

from functools import partial

from explorer.messages import Message, UserError, say
from explorer.model.settings import Settings
from explorer.progress import Progress, stage
from explorer.session.core.document import Document
from explorer.session.core.jobs import Derived, Jobs
from explorer.study.data.dataset import Dataset, prepare_fully
from explorer.study.data.sketch import Sketch
from explorer.study.run import Run, planned_run

_BRIEF_SECONDS = 0.1


class Preparation:
    def __init__(self, jobs: Jobs) -> None:
        self._rows: Derived[Dataset] = Derived(jobs, say("Preparing"))
        self._run: Derived[Run] = Derived(jobs, say("Planning the run"))
        self._planned: tuple[Dataset | None, Settings] | None = None
        self._refusal: Message | None = None
        self.preview: Run | None = None  # the run that Train would start, at epoch 0
        self.sketch: Sketch | None = None  # while a point is being dragged
        self._sketched: Dataset | None = None  # it stands in until the dropped point is prepared

    @property
    def dataset(self) -> Dataset | None:
        return self._rows.value

    @property
    def pending(self) -> bool:
        return self._rows.pending or self._run.pending

    @property
    def obstacle(self) -> Message | None:
        if self._rows.cancelled or self._run.cancelled:
            return say("Preparing was cancelled. Press Train to prepare again.")
        return self._rows.refusal or self._run.refusal or self._refusal

    def follow(self, document: Document) -> None:
        """Prepare for the document's choices. It is quick if unchanged, so every tick calls it."""
        key = document.table, document.selection
        if key != self._rows.key:
            known = [run.dataset for run in document.runs]
            if same := [each for each in known if (each.table, each.selection) == key]:
                self._rows.put(key, same[0])
            else:
                draws = [each.draw for each in known if each.draw]
                self._rows.want(key, partial(prepare_fully, *key, draws=draws))
        if not (self.sketch or self._rows.pending):
            self._sketched = None
        if self._planned != (planned := (self._sketched or self.dataset, document.settings)):
            self._planned = planned
            self._plan(*self._planned)
        self.preview = self._run.value

    def show_sketch(self, sketch: Sketch, moved: Dataset) -> None:
        """Stand in a dragged point's dataset. Many moves within a frame cost one plan."""
        self.sketch, self._sketched = sketch, moved

    def wait(self, document: Document) -> None:
        """Wait for the dataset, but only as long as a small table takes."""
        self._rows.wait(_BRIEF_SECONDS)
        self.follow(document)

    def resume(self, document: Document) -> None:
        if self._rows.cancelled:
            self._rows.forget()
        if self._run.cancelled:
            self._planned = None
        self.follow(document)

    def close(self) -> None:
        self._rows.forget()
        self._run.forget()

    def _plan(self, dataset: Dataset | None, settings: Settings) -> None:
        """Plan the next run, at once if that is quick, so that a slider has its forecast."""
        self._refusal = None
        self._run.forget()
        if dataset is None:
            return
        if not dataset.problem.is_quick(settings):
            self._run.want(self._planned, partial(_slowly, dataset, settings))
            return
        try:
            self._run.put(self._planned, Run(dataset, settings))
        except UserError as error:
            self._refusal = error.message


def _slowly(dataset: Dataset, settings: Settings, progress: Progress) -> Run:
    dataset.problem.prepare(settings, stage(progress, 0, 0.9))
    run = planned_run(dataset, settings, stage(progress, 0.9, 1))
    if run.bowl.penalty is None:  # then it was slow for its many terms, as the views would be
        run.plan.look_ahead()
    return run
