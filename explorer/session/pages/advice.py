"""A sentence with the button that acts on it, and the advice that several pages give."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from explorer.messages import Message, format_number, joined, say, say_count
from explorer.model.settings import Settings
from explorer.session.core.jobs import Task
from explorer.session.study import OpenStudy
from explorer.study.explain.metrics import as_validated
from explorer.study.explain.verdict import Fix
from explorer.study.run import Need, Run
from explorer.study.selection.judge import Strays, Trial, better, strays_of

APPLY_TIP = say("Change the model and train it again. Undo takes this back.")

T = TypeVar("T")
_BETTER: Task[Trial | None] = Task()
_STRAYS: Task[Strays | None] = Task()


@dataclass(frozen=True)
class Advice:
    """A sentence on a page, and perhaps a button that acts on it."""

    sentence: Message
    button: Message | None = None
    tip: Message | None = None
    act: Callable[[], object] | None = None


def applying(study: OpenStudy, run: Run, sentence: Message, fix: Fix) -> Advice:
    """Advice whose button applies `fix` to this run and trains again."""
    return Advice(sentence, fix.label, APPLY_TIP, partial(study.playback.apply, run, fix))


def setback(study: OpenStudy, task: Task[Any]) -> Advice | None:
    """Why a validation that was asked for is not coming."""
    result = study.derived(task)
    if result.cancelled:
        retry = partial(study.retry, task)
        return Advice(say("Validation was cancelled."), say("Validate"), None, retry)
    return Advice(result.refusal) if result.refusal else None


def awaiting(study: OpenStudy, task: Task[Any]) -> Advice:
    """What a page says while it has no result for the model now chosen."""
    if obstacle := study.preparation.obstacle:
        return Advice(obstacle)
    return setback(study, task) or Advice(say("Validating…"))


def for_each_model(
    study: OpenStudy,
    task: Task[T],
    work: Callable[..., T],
    run: Run | None,
    needs: Need = Need.NOTHING,
) -> T | None:
    """Run `work(dataset, settings, progress)` on a worker, once for each model."""
    if run is None or not run.has(needs):
        return None
    model = run.dataset, as_validated(run.settings, run.bowl.lam)
    return study.derived(task).want(model, partial(work, *model))


def better_advice(
    study: OpenStudy, run: Run, settings: Settings, why: Message, label: Message
) -> Advice | None:
    """Advice to train under these settings, once the judge has found that they are better."""
    models = run.dataset, as_validated(run.settings, run.bowl.lam), settings
    if not (trial := study.derived(_BETTER).want(models, partial(better, *models))):
        return None
    gain = say(
        "That lowers the validated {score} to {error}.",
        score=run.dataset.design.loss.judge.title,
        error=format_number(trial.error, 3),
    )
    return applying(study, run, joined(why, gain), trial.fix(label))


def strays_advice(study: OpenStudy, run: Run, lam: float) -> Advice | None:
    """Advice to select the few rows that make most of the validated error."""
    if run.dataset.table is not study.document.table:
        return None  # a row's place means nothing in another table
    model = run.dataset, as_validated(run.settings, lam)
    if not (found := study.derived(_STRAYS).want(model, partial(strays_of, *model))):
        return None
    return Advice(
        found.sentence,
        say_count("Select it", "Select them", len(found.rows)),
        say("Ring them in the plots and the table. You can then exclude them."),
        partial(study.look, selected_rows=frozenset(found.rows)),
    )
