"""A table and keywords, or a model file → a model."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from explorer.api.frames import Data, Place, source_of
from explorer.api.keywords import sorted_keywords
from explorer.api.model import Model
from explorer.exports.files.model_file import read_model
from explorer.messages import Message, UserError
from explorer.model.descent import DivergenceError
from explorer.model.record import Outcome
from explorer.progress import unwatched
from explorer.study.data.request import requested, with_new_columns
from explorer.study.explain.concerns import assess
from explorer.study.explain.verdict import Tone
from explorer.study.predict.trained import trained_model
from explorer.study.run import prepared_run
from explorer.tables.reader import read_table


def train(
    data: Data,
    target: str | int | None = None,
    features: Iterable[str | int] | str | None = None,
    *,
    column: Mapping[str, str] | Sequence[str] | str | None = None,
    **keywords: Any,
) -> Model:
    """Fit a linear regression to a file or a DataFrame, by gradient descent.

    The keywords are the flags of the `train` command, with `_` for `-` and `lam` for `--lambda`.
    Bad settings or data raise ValueError. A target that had to be assumed, a doubtful model and
    a run that is unfinished each give a warning.
    """
    settings, shaping, reading = sorted_keywords(keywords)
    if settings.conflict:
        raise UserError(settings.conflict)
    table = with_new_columns(read_table(*source_of(data, reading)), column or ())
    if features is not None:
        features = [*map(str, [features] if isinstance(features, str | int) else features)]
    named = None if target is None else str(target)
    doubts: list[Message] = []
    selection = requested(table, named, features, doubts.append, seed=settings.seed, **shaping)
    run = prepared_run(table, selection, settings, unwatched)
    outcome = run.descent.finish()
    if outcome is Outcome.DIVERGED:
        raise DivergenceError(run.plan.rule.alpha, run.plan.alpha_limit)
    model = trained_model(run.end())
    if (verdict := assess(run.end(), model.metrics)).tone is not Tone.GOOD:
        doubts.append(verdict.sentence)
    for doubt in doubts:
        warnings.warn(str(doubt), stacklevel=2)
    return Model(model, run.end())


def load(path: Place) -> Model:
    """The model in a JSON model file, of this release or an earlier one."""
    return Model(read_model(Path(path)), None)
