"""`train` and `load`, and the model that they give, as Python and a notebook see it."""

import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.api.frames import FIRST_LINE, Data, FilePath, source_of
from explorer.api.keywords import reading_options, sorted_keywords
from explorer.arrays import Floats
from explorer.exports.documents.notebook import notebook_html, summary_text
from explorer.exports.files.atomic import write_text
from explorer.exports.files.model_file import model_json, read_model
from explorer.exports.formats import export_model
from explorer.messages import Message, UserError, parse_number, say
from explorer.model.descent import DivergenceError
from explorer.model.record import Outcome
from explorer.progress import unwatched
from explorer.study.data.request import requested, with_new_columns
from explorer.study.explain.concerns import assess
from explorer.study.explain.verdict import Tone
from explorer.study.predict.file_prediction import names_among, predict_file
from explorer.study.predict.trained import TrainedModel, trained_model
from explorer.study.run import Moment, prepared_run
from explorer.tables.reader import read_table
from explorer.tables.table import fold

_ROW = "(row)"


class Model:
    """What `explorer.train` and `explorer.load` give."""

    def __init__(self, trained: TrainedModel, moment: Moment | None) -> None:
        self._trained, self._moment = trained, moment

    @property
    def intercept(self) -> float:
        return self._trained.intercept

    @property
    def coefficients(self) -> "pd.Series[float]":
        """The coefficients by term, per unit of it, on the scale of the transformed target."""
        names = [term.name for term in self._trained.terms]
        return pd.Series(self._trained.coefficients, names, name=self._trained.fitted_name)

    @property
    def outcome(self) -> str:
        return self._trained.training.outcome.value

    @property
    def costs(self) -> Floats:
        """J at the start and after each epoch. A loaded model has none."""
        return np.array(self._moment.run.history.costs if self._moment else ())

    @property
    def metrics(self) -> dict[str, Any]:
        """The scores, as in the model file: `train`, `holdout` and `cv`."""
        return dict(self.to_dict()["metrics"])

    @property
    def notes(self) -> tuple[str, ...]:
        """How the table was read, and which rows were left out."""
        return self._trained.notes

    def to_dict(self) -> dict[str, Any]:
        """The whole model file."""
        content: dict[str, Any] = json.loads(model_json(self._trained))
        return content

    def predict(self, data: Data, threshold: float | None = None, **reading: Any) -> NDArray[Any]:
        """A value for each row, in the target's own units. Columns are matched by name.

        A row that cannot be predicted gives NaN. That, and every other doubt, gives a warning.
        A model of classes gives each row's level: a number if both are, and otherwise text or None.
        """
        model = self._trained if threshold is None else self._trained.at_threshold(threshold)
        values = self._predicted(data, reading)
        if model.design.positive is None:
            return values
        names, called = model.design.class_names, (values >= model.threshold).astype(int)
        if None in (codes := [*map(parse_number, names)]):
            return np.array([*names, None])[np.where(np.isnan(values), 2, called)]
        return np.where(np.isnan(values), np.nan, np.array(codes)[called])

    def probability(self, data: Data, **reading: Any) -> Floats:
        """Each row's probability of the positive level, for a model of classes."""
        if self._trained.design.positive is None:
            raise UserError(say("Only a model of a yes/no target gives probabilities."))
        return self._predicted(data, reading)

    def _predicted(self, data: Data, reading: dict[str, Any]) -> Floats:
        options = reading_options(reading)
        if isinstance(data, pd.DataFrame):
            if not len(data):
                return np.empty(0)
            data = self._needed(data)
        made = predict_file(self._trained, *source_of(data, options))
        values = made.values
        if isinstance(data, pd.DataFrame):
            values = np.full(len(data), np.nan)
            values[made.table.lines - FIRST_LINE] = made.values
        if doubts := [str(note) for note in made.notes if note.english not in self.notes]:
            warnings.warn(" ".join(doubts), stacklevel=3)
        return values

    def save(self, path: FilePath) -> None:
        """Write the model in the format that its ending names, as `--out` does."""
        path = Path(path).expanduser()
        if self._moment is not None:
            if doubt := export_model(path, self._moment, self._trained, unwatched):
                warnings.warn(str(doubt), stacklevel=2)
        elif path.suffix.lower() == ".json":
            write_text(path, model_json(self._trained))
        else:
            raise UserError(
                say(
                    "A loaded model has no rows or run, so it can be saved only as .json. Train "
                    "it again for the other formats."
                )
            )

    def _needed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The model's columns, and one with no gap, so that the reader takes every row."""
        names = [*map(str, frame.columns)]
        wanted = {*map(fold, names_among(self._trained, names).values())}
        kept = [fold(name) in wanted for name in names]
        if sum(kept) < len(wanted):
            return frame  # the refusal lists what there is
        return frame.set_axis(names, axis=1).loc[:, kept].assign(**{_ROW: 0})

    def __getstate__(self) -> dict[str, Any]:
        """The state for another process: that of a loaded model, with no rows or run."""
        return {"_trained": self._trained, "_moment": None}

    def __repr__(self) -> str:
        return summary_text(self._trained)

    def _repr_html_(self) -> str:
        return notebook_html(self._trained, self._moment)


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


def load(path: FilePath) -> Model:
    """The model in a JSON model file, of this release or an earlier one."""
    return Model(read_model(Path(path)), None)
