"""A penalty's path under a loss that has no formula for it: Newton's method at each λ."""

import numpy as np

from explorer.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.optimum import Optimum, flat_theta
from explorer.model.penalties.base import Penalty
from explorer.model.penalties.path import Path
from explorer.progress import Progress, unwatched

CLOSE_ENOUGH = 1e-3  # the step before the last; Newton's method then squares the error


class NewtonPath(Path):
    """Each fit starts from that of the nearest λ so far."""

    points = 21

    def __init__(self, plain: Objective, penalty: type[Penalty]) -> None:
        super().__init__(plain.data, plain.scaling.scale)
        self._plain, self._penalty = plain, penalty
        self._known: dict[float, Floats] = {}

    def thetas(self, lams: Floats, progress: Progress = unwatched) -> Floats:
        for at, lam in enumerate(lams.tolist()):
            if lam not in self._known:
                near = min(
                    [*self._known], key=lambda other: abs(np.log(other) - np.log(lam)), default=None
                )
                self._known[lam] = Optimum.find(
                    self._plain.penalized(self._penalty, lam),
                    lambda _share: progress(at / len(lams)),  # noqa: B023
                    None if near is None else self._known[near],
                    CLOSE_ENOUGH,
                ).theta
        return np.array([self._known[lam] for lam in lams.tolist()])

    def slopes(self, lams: Floats, progress: Progress = unwatched) -> Floats:
        return self.thetas(lams, progress)[:, 1:]

    def span(self) -> tuple[float, float]:
        flat = Optimum.from_theta(self._plain, flat_theta(self._plain))
        return self._penalty.path(flat.fit.data, self.scale).span()
