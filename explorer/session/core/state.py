"""An open study at rest: its document with undo, its view, and the run that Train would start."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from explorer.messages import Message, UserError, language, say
from explorer.messages.course import course
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.progress import Progress, stage
from explorer.session.core import edits
from explorer.session.core.document import Document, UndoList
from explorer.session.core.jobs import Derived, Jobs, Task
from explorer.session.core.view_state import ViewState
from explorer.study.data.dataset import Dataset, prepare_fully
from explorer.study.data.sketch import Sketch
from explorer.study.explain.advice import forecast_sentence
from explorer.study.explain.statistics import errors_of
from explorer.study.handout import Answer
from explorer.study.run import Moment, Need, Run, planned_run

_BRIEF_SECONDS = 0.1
T = TypeVar("T")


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
            if same := [*filter(document.has_data_of, known)]:
                self._rows.put(key, same[0])
            else:
                draws = [d for each in known if each.selection.split != "last" for d in each.draws]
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
    # With many terms these would stall the window. Each keeps its result for the views that ask.
    forecast_sentence(run.plan)
    errors_of(dataset)
    if run.plan.forecast:
        _kept = run.plan.route.costs, run.plan.route.thetas
    return run


class StudyState:
    """The part of an open study that playback reads and edits."""

    def __init__(
        self, document: Document, view: ViewState, jobs: Jobs, touch: Callable[[], None]
    ) -> None:
        self.undo_list = UndoList(document)
        self.view = view
        self.jobs, self.touch = jobs, touch
        self.typos: dict[str, Message] = {}  # by setting, where the typed value was refused
        self.preparation = Preparation(jobs)
        self.moment: Moment | None = None  # of the run on show; it holds still within a tick
        self._derived: dict[Task[Any], Derived[Any]] = {}
        self._cached: dict[object, tuple[object, Any]] = {}

    @property
    def document(self) -> Document:
        return self.undo_list.present

    def edit(
        self, change: Callable[..., Document], *arguments: Any, gesture: object = None
    ) -> None:
        """Apply one of `edits`. Those in a row with one `gesture` are undone together."""
        self.undo_list = self.undo_list.after(change(self.document, *arguments), gesture)
        self._follow()

    def end_gesture(self) -> None:
        self.undo_list = replace(self.undo_list, gesture=None)

    def set(self, name: str, value: Any, *, typing: bool = False) -> None:
        """Set a setting. A refused value leaves the last good one, and blocks training."""
        self.typos.pop(name, None)
        try:
            self.edit(edits.set_value, name, value, gesture=name if typing else None)
        except UserError as error:
            self.typos[name] = error.message
            self.touch()
        for typo in self.typos.keys() & Settings.declarations().keys() - {name}:
            if Settings.declarations()[typo].objection(self.document.settings):
                del self.typos[typo]  # its field is disabled now

    def look(self, **choices: Any) -> None:
        """Change fields of the view state. That is no edit, and is not undone."""
        if (view := replace(self.view, **choices)) != self.view:
            self.view = view
            self._find_moment()
            self.touch()

    @property
    def obstacle(self) -> Message | None:
        """Why the document's choices cannot be trained."""
        if self.view.asking:
            return say("Choose the target first: the column that you want to predict.")
        return next(iter(self.typos.values()), self.preparation.obstacle)

    def matches(self, run: Run) -> bool:
        return not self.typos and self.document.matches(run)

    def hides(self, answer: Answer) -> bool:
        lesson = self.view.lesson
        return self.document.handout.hides_answers or bool(lesson and answer in lesson.hidden)

    def has(self, need: Need) -> bool:
        """Whether the run on show offers this. Until there is one, nothing is ruled out."""
        return self.drawn is None or self.drawn.run.has(need)

    @property
    def drawn(self) -> Moment | None:
        """The moment on show or, before the first run, the start of the one to come."""
        preview = self.preparation.preview
        return self.moment or (preview.end() if preview else None)

    @property
    def hand(self) -> Moment | None:
        """The moment that is drawn, if its θ was placed by hand."""
        placed = self.moment is None and not isinstance(self.document.settings.start, str)
        return self.drawn if placed else None

    @property
    def best_by_hand(self) -> float | None:
        """The lowest J that the user has reached by hand on these rows."""
        drawn = self.drawn
        return self.view.bests_by_hand.get(drawn.run.bowl.lowest_cost) if drawn else None

    @property
    def usable(self) -> Moment | None:
        """The moment on show, where its θ is fit to predict with or to export."""
        return self.moment if self.moment and self.moment.outcome is not Outcome.DIVERGED else None

    @property
    def notes(self) -> tuple[Message, ...]:
        """The notes on the columns now chosen."""
        dataset = self.preparation.dataset
        return dataset.notes if dataset else self.document.table.notes

    def revision(self) -> list[tuple[object, ...]]:
        """A value that differs whenever a view of all the runs would."""
        return [(run, run.outcome, run.history.epoch) for run in self.document.runs]

    def derived(self, task: Task[T]) -> Derived[T]:
        """This study's result of a page's background task. Nothing starts until it is wanted."""
        if task not in self._derived:
            self._derived[task] = Derived(self.jobs, task.label)
        return self._derived[task]

    def cached(self, work: Callable[..., T], *arguments: object, also: object = None) -> T:
        """`work(*arguments)`, kept between frames until they, `also` or the wording change."""
        key, known = (arguments, also, language(), course()), self._cached.get(work)
        if known is None or known[0] != key:
            known = self._cached[work] = key, work(*arguments)
        result: T = known[1]
        return result

    def retry(self, task: Task[Any]) -> None:
        """Let this task start again, and with it any other that was cancelled."""
        for each, result in self._derived.items():
            if each is task or result.cancelled:
                result.forget()
        self.touch()

    def close(self) -> None:
        self.preparation.close()
        for result in self._derived.values():
            result.forget()

    def _follow(self) -> None:
        lesson = self.view.lesson
        if lesson and lesson.given.dataset.table.names != self.document.table.names:
            self.view = replace(self.view, lesson=None)  # its goal and runs name the old columns
        self.preparation.follow(self.document)
        self._find_moment()
        self.touch()

    def _find_moment(self) -> None:
        view, runs = self.view, self.document.runs
        run = self.document.run(view.shown)
        if run is None and runs:
            run = runs[-1]
            self.view = view = replace(view, shown=run.number, epoch=None, update=0)
        current = run and self.document.matches(run)
        before_lesson = view.lesson and run in view.lesson.earlier
        if self.preparation.sketch or (view.by_hand and (before_lesson or not current)):
            run = None
        moment = run.end() if run else None
        if run and view.epoch is not None and 0 <= view.epoch <= run.history.epoch:
            moment = Moment(run, view.epoch, view.update)
        if moment != self.moment:  # an equal one has its θ worked out already
            self.moment = moment
