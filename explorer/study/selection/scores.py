"""A model's training, validated and hold-out scores, side by side."""

from functools import lru_cache

from explorer.messages import Message, _, format_number, say, shortened
from explorer.model.penalties import NO_PENALTY
from explorer.model.settings import Auto, Settings
from explorer.model.validation.scheme import LEAVE_ONE_OUT
from explorer.study.data.dataset import Dataset
from explorer.study.explain.coefficients import TextTable
from explorer.study.explain.metrics import Metrics, Scores

_UNIT_LETTERS = 12


@lru_cache(maxsize=64)  # views ask many times a frame
def as_validated(
    settings: Settings, lam: float | Auto | None = None, folds_of: Settings | None = None
) -> Settings:
    """Less all that the exact answer and its folds do not depend on, such as α."""
    folds = Settings(folds=(folds_of or settings).folds, seed=(folds_of or settings).seed)
    lam = settings.lam if lam is None else lam
    if settings.penalty == NO_PENALTY or lam == 0:
        return folds
    return folds.changed(penalty=settings.penalty, lam=lam, scaling=settings.scaling)


def kind_of_validation(dataset: Dataset, settings: Settings) -> Message:
    if settings.folds == LEAVE_ONE_OUT:
        return say("one left out")
    return say("validated forward") if dataset.problem.forward else say("validated")


def scores_grid(metrics: Metrics, dataset: Dataset, settings: Settings, blank: str) -> TextTable:
    """The target's own units go beside the fitted ones. `blank` stands for missing validation."""
    unit = shortened(dataset.selection.target, _UNIT_LETTERS)
    header = [_("rows"), "R²", f"RMSE ({unit})", f"MAE ({unit})"]
    if transform := dataset.design.transform:
        header[1:2] = (str(say("{score} as fitted", score=score)) for score in ("R²", "RMSE"))

    def cells(scores: Scores | None) -> list[str]:
        if scores is None:
            return [blank] * (len(header) - 1)
        errors = [scores.rmse] * bool(transform) + [scores.own.rmse, scores.own.mae]
        return [format_number(scores.r2, 4), *(format_number(each, 5) for each in errors)]

    rows = [
        (_("training"), *cells(metrics.train)),
        (str(kind_of_validation(dataset, settings)), *cells(metrics.cv)),
    ]
    if metrics.holdout:
        rows.append((_("hold-out"), *cells(metrics.holdout)))
    return TextTable((*header,), (*rows,))
