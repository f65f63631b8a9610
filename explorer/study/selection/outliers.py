"""The few rows that validation misses by far more than all the others.

Cook's distance passes over a row that a term of its own lets the fit go through. This does not.
"""

from dataclasses import dataclass

import numpy as np

from explorer.messages import Message, say_count
from explorer.model.settings import Settings
from explorer.progress import Progress, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.selection.differences import rmse, unseen_errors

_MOST_STRAYS, _FEWEST_ROWS = 5, 50
_FAR = 8  # times the RMSE of the other rows
_LEAST_SHARE = 0.1  # of the squared error
_ROUNDING = 1e-9  # of the target's spread


@dataclass(frozen=True)
class Strays:
    rows: tuple[int, ...]  # of the table, the worst first
    sentence: Message


@np.errstate(all="ignore")
def strays_of(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched
) -> Strays | None:
    errors = np.abs(unseen_errors(dataset, settings, lambda fitted: fitted, progress))
    predicted = np.flatnonzero(~np.isnan(errors))
    if len(predicted) < _FEWEST_ROWS:
        return None
    worst, rest = np.split(predicted[np.argsort(-errors[predicted])], [_MOST_STRAYS])
    usual = max(rmse(errors[rest]), _ROUNDING * dataset.bowl(settings.scaling).yardstick)
    rows = worst[errors[worst] > _FAR * usual]
    share = float(((errors[rows] / rmse(errors[predicted])) ** 2).sum()) / len(predicted)
    if not share >= _LEAST_SHARE:
        return None
    sentence = say_count(
        "Line {lines} alone makes {percent}% of the validated squared error. Is it a mistake?",
        "Lines {lines} alone make {percent}% of the validated squared error. Are they mistakes?",
        len(rows),
        lines=tuple(dataset.table.lines[rows].tolist()),
        percent=int(100 * share),
    )
    return Strays(tuple(rows.tolist()), sentence)
