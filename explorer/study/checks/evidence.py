"""What the checks look at: the sums over every row, and a sample to try new terms on."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, say
from explorer.model.inference.diagnosis import Diagnosis, least_squares_errors
from explorer.model.linalg.compress import compress
from explorer.model.linalg.least_squares import solve
from explorer.model.linalg.leverage import left_out_errors, leverage, stands_alone, whitened
from explorer.model.rows import ArrayRows
from explorer.progress import Progress
from explorer.study.checks.finding import FALSE_ALARMS
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms import Power, Product, Season

LEAST_GAIN = 0.01  # of the error: less is not worth a more complex model
_LEAST_FREEDOM = 5
_ROWS_A_TERM = 4


def why_unchecked(dataset: Dataset) -> Message | None:
    if dataset.train.count - dataset.exact.rank - 1 >= _LEAST_FREEDOM:
        return None
    return say(
        "There are too few rows to tell: this model needs at least {rows}.",
        rows=dataset.exact.rank + 1 + _LEAST_FREEDOM,
    )


def plain_terms(dataset: Dataset) -> dict[str, list[int]]:
    """The places in X of each feature's own terms: no powers, products or parts of dates."""
    places: dict[str, list[int]] = {}
    for place, term in enumerate(dataset.terms):
        if not isinstance(term, Power | Product | Season):
            places.setdefault(term.inputs[0].column, []).append(place)
    return places


@dataclass(frozen=True)
class Gain:
    """What some new columns would bring."""

    share: float = 0.0  # of the leave-one-out RMSE
    chance: float = 1.0  # that columns of no use would do as well

    def counts(self, among: int) -> bool:
        return self.share >= LEAST_GAIN and self.chance * among < FALSE_ALARMS


class Evidence:
    def __init__(self, dataset: Dataset, diagnosis: Diagnosis, progress: Progress) -> None:
        self.dataset, self.diagnosis, self.progress = dataset, diagnosis, progress
        self.plain = plain_terms(dataset)
        train, data, exact = dataset.train, dataset.train.compressed, dataset.exact
        X, y = train.sample_X, train.sample_y
        if len(y) < (wanted := min(train.count, _ROWS_A_TERM * len(dataset.terms))):
            X, y = train.rows.take(np.random.default_rng(0).choice(train.count, wanted, False))
        if len(y) < train.count:  # `gain` needs errors that are orthogonal to these rows' terms
            data = compress(rows := ArrayRows(X, y), progress)
            exact = solve(data, rows)
        self._X, self._data = X, data
        self._Z = whitened(X, data, exact.whitening)
        self._h = leverage(self._Z)
        errors = least_squares_errors(X, y, data, exact)
        self.fitted = y - errors
        self.errors: Floats = errors / dataset.exact.rmse

    def is_numeric(self, feature: str) -> bool:
        return feature not in self.dataset.design.levels

    def standardized(self, feature: str) -> Floats:
        places, data = self.plain[feature], self._data
        deviation = np.where(data.varies[places], data.deviation[places], np.inf)
        scores: Floats = (self._X[:, places] - data.mean[places]) / deviation
        return np.asfortranarray(scores)

    def gain(self, columns: Floats) -> Gain:
        """Its chance is from a Wald test with HC3 errors, which unequal spread does not fool."""
        from scipy.special import fdtrc

        self.progress(0.0)
        Q = self._news_in(columns)
        added, freedom = Q.shape[1], len(Q) - self._Z.shape[1] - Q.shape[1]
        if not added or freedom < _LEAST_FREEDOM - 1:
            return Gain()
        slopes, h = self.errors @ Q, self._h + leverage(Q)
        after = left_out_errors(self.errors - np.dot(Q, slopes), h)
        before = np.where(stands_alone(h), 0.0, left_out_errors(self.errors, self._h))
        if not after @ after < before @ before:
            return Gain()
        weighted = Q * after[:, None]
        wald = slopes @ np.linalg.solve(weighted.T @ weighted + 1e-12 * np.eye(added), slopes)
        share = 1 - np.sqrt((after @ after) / (before @ before))
        return Gain(float(share), float(fdtrc(added, freedom, wald / added)))

    def _news_in(self, columns: Floats) -> Floats:
        """An orthonormal basis of what these columns hold that the model's terms do not."""
        rest = columns - np.dot(self._Z, self._Z.T @ columns)
        squares, directions = np.linalg.eigh(rest.T @ rest)
        new = squares > 1e-10 * np.vdot(columns, columns)
        basis: Floats = np.dot(rest, directions[:, new] / np.sqrt(squares[new]))
        return basis
