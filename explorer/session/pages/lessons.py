"""Taking a lesson, on its sample or on the open table."""

from dataclasses import replace
from functools import partial
from typing import Any

from explorer.messages import say
from explorer.progress import Progress, stage
from explorer.session.core import edits
from explorer.session.core.document import Document
from explorer.session.core.view_state import DESCENT, ViewState
from explorer.session.files.opening import load
from explorer.session.files.storage import read_document
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.lessons.attempt import Sitting, Step, set_up
from explorer.study.lessons.base import Lesson, Work
from explorer.tables.options import ReadOptions


def take_lesson(session: Session, lesson: Lesson) -> None:
    def work(progress: Progress) -> tuple[Document, Sitting]:
        document = read_document(lesson.sample.source(), ReadOptions(), stage(progress, 0, 0.5))
        return document, set_up(lesson, document.table, lesson.on_sample(), stage(progress, 0.5, 1))

    def done(made: tuple[Document, Sitting]) -> None:
        document, sitting = made
        chosen = edits.use(document, sitting.given.dataset.selection, sitting.given.settings)
        _begin(session.open(chosen, session.next_view), sitting)

    load(session, work, done)


def take_on_open_table(session: Session, lesson: Lesson) -> None:
    """Its runs stay, and Undo brings back the choices that the lesson replaces."""
    if (study := session.study) is None:
        return
    table, selection = study.document.table, study.document.selection

    def work(progress: Progress) -> Sitting:
        return set_up(lesson, table, lesson.on_table(table, selection), progress)

    def done(sitting: Sitting) -> None:
        if session.study is study and study.document.table is table:
            session.tell(None)
            study.playback.stop()
            study.typos.clear()
            study.edit(edits.use, sitting.given.dataset.selection, sitting.given.settings)
            _begin(study, replace(sitting, earlier=study.document.runs))

    instead = partial(take_lesson, session, lesson)
    load(session, work, done, lambda error: session.fail(error, say("Use the sample"), instead))


def predict(study: OpenStudy, option: int) -> None:
    if study.view.lesson and not study.view.lesson.revealed:
        _change(study, prediction=option)


def go_to_step(study: OpenStudy, step: Step) -> None:
    if sitting := study.view.lesson:
        if sitting.step is Step.PREDICT is not step:
            study.look(**sitting.lesson.view_to_try)
        _change(study, step=step, revealed=sitting.revealed or step is Step.SEE_WHY)


def demonstrate(study: OpenStudy) -> None:
    if sitting := study.view.lesson:
        study.playback.train(sitting.demonstration)


def work_done(study: OpenStudy, sitting: Sitting) -> Work:
    earlier = [run.descent for run in sitting.earlier]
    runs = [run for run in study.document.runs if run.outcome and run.descent not in earlier]
    preview = study.preparation.preview  # it follows a point that is being dragged
    dataset = preview.dataset if preview else None
    under_way = any(run.outcome is None for run in study.document.runs)
    return Work(sitting.given, (*runs,), dataset, study.best_by_hand, under_way)


def _begin(study: OpenStudy, sitting: Sitting) -> None:
    if last := study.view.lesson:
        study.look(**{name: getattr(ViewState(), name) for name in last.lesson.view})
    study.look(lesson=sitting, workspace=DESCENT, enlarged=None, third="surface", zooms={})
    study.look(by_hand=bool(sitting.earlier), bests_by_hand={}, editing_points=False)
    study.look(**sitting.lesson.view)


def _change(study: OpenStudy, **changes: Any) -> None:
    if sitting := study.view.lesson:
        study.look(lesson=replace(sitting, **changes))
