"""Taking a lesson, on its sample or on the open table."""

from dataclasses import replace
from functools import partial

from explorer.messages import UserError, say
from explorer.progress import Progress, stage
from explorer.session.core import edits
from explorer.session.core.document import Document
from explorer.session.core.storage import read_document
from explorer.session.core.view_state import DESCENT, ViewState
from explorer.session.files.opening import load
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.lessons.base import Attempt, Lesson, Stage, StudentWork, set_up
from explorer.tables.options import ReadOptions


def take_lesson(session: Session, lesson: Lesson) -> None:
    def work(progress: Progress) -> tuple[Document, Attempt]:
        document = read_document(lesson.sample.source(), ReadOptions(), stage(progress, 0, 0.5))
        return document, set_up(lesson, document.table, lesson.selection, stage(progress, 0.5, 1))

    def done(made: tuple[Document, Attempt]) -> None:
        document, attempt = made
        chosen = edits.use(document, attempt.given.dataset.selection, attempt.given.settings)
        _begin(session.open(chosen, session.next_view), attempt)

    load(session, work, done)


def take_on_open_table(session: Session, lesson: Lesson) -> None:
    """Begin a lesson on the user's table. Its runs stay, and Undo brings back its choices."""
    study = session.current
    table, selection = study.document.table, study.document.selection
    unsettled = study.obstacle if study.view.asking else None

    def work(progress: Progress) -> Attempt:
        if unsettled:
            raise UserError(unsettled)
        return set_up(lesson, table, lesson.on_table(table, selection), progress)

    def done(attempt: Attempt) -> None:
        if session.study is study and study.document.table is table:
            session.tell(None)
            study.playback.stop()
            study.typos.clear()
            study.edit(edits.use, attempt.given.dataset.selection, attempt.given.settings)
            _begin(study, replace(attempt, earlier=study.document.runs))

    instead = partial(take_lesson, session, lesson)
    load(session, work, done, lambda error: session.fail(error, say("Use the sample"), instead))


def predict(study: OpenStudy, option: int) -> None:
    if (attempt := study.view.lesson) and not attempt.revealed:
        study.look(lesson=replace(attempt, prediction=option))


def go_to_stage(study: OpenStudy, to: Stage) -> None:
    if attempt := study.view.lesson:
        if attempt.stage is Stage.PREDICT is not to:
            study.look(**attempt.lesson.view_to_try)
        revealed = attempt.revealed or to is Stage.SEE_WHY
        study.look(lesson=replace(attempt, stage=to, revealed=revealed))


def demonstrate(study: OpenStudy) -> None:
    if attempt := study.view.lesson:
        study.edit(edits.use_table, attempt.lesson.demonstrated_table(attempt.given))
        study.playback.train(attempt.demonstration)


def work_done(study: OpenStudy, attempt: Attempt) -> StudentWork:
    earlier = [run.descent for run in attempt.earlier]
    runs = [run for run in study.document.runs if run.outcome and run.descent not in earlier]
    preview = study.preparation.preview  # it follows a point that is being dragged
    dataset = preview.dataset if preview else None
    under_way = any(run.outcome is None for run in study.document.runs)
    return StudentWork(attempt.given, (*runs,), dataset, study.best_by_hand, under_way)


def _begin(study: OpenStudy, attempt: Attempt) -> None:
    if last := study.view.lesson:
        study.look(**{name: getattr(ViewState(), name) for name in last.lesson.view})
    study.look(lesson=attempt, workspace=DESCENT, enlarged=None, third="surface", zooms={})
    study.look(by_hand=bool(attempt.earlier), bests_by_hand={}, editing_points=False)
    study.look(**attempt.lesson.view)
