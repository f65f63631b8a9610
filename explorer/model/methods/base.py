"""The one interface that every method stands behind."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from explorer.arrays import Floats, Ints
from explorer.messages import Message
from explorer.model.objective import Objective
from explorer.model.optimizers.base import Optimizer, State
from explorer.model.optimum import Bowl
from explorer.model.rows import Rows


class Position(NamedTuple):
    """All that a descent needs to go on from the end of an epoch."""

    state: State
    cost: float

    @property
    def theta(self) -> Floats:
        theta: Floats = self.state.theta
        return theta


@dataclass(frozen=True, eq=False)
class Rule:
    """The data and the numbers that decide each update."""

    bowl: Bowl
    rows: Rows
    optimizer: type[Optimizer]
    alpha: float
    momentum: float
    batch_size: int
    shuffle: bool
    decay: float
    seed: int

    @property
    def objective(self) -> Objective:
        return self.bowl.cost

    @property
    def updates_per_epoch(self) -> int:
        return -(-len(self.rows) // self.batch_size)

    @property
    def predictable(self) -> bool:
        """Whether every epoch is the same linear map, so that a forecast can be exact."""
        linear = self.optimizer.theory is not None and self.bowl.quadratic
        return linear and self.updates_per_epoch == 1 and not self.decay

    def alpha_after(self, epochs: int) -> float:
        return self.alpha / (1 + self.decay * epochs)

    def optimizer_after(self, epochs: int) -> Optimizer:
        return self.optimizer(self.alpha_after(epochs), self.momentum)

    def step_after(self, epochs: int) -> Callable[[State, Floats], State]:
        optimizer, penalty = self.optimizer_after(epochs), self.objective.penalty
        if penalty and penalty.kinked:
            return partial(optimizer.proximal_step, penalty)
        return optimizer.step

    def scaled_rows(self, which: slice | Ints) -> tuple[Floats, Floats]:
        X, y = self.rows.take(which)
        design = self.bowl.scaling.design(X)
        design[:, ~self.bowl.free] = 0.0
        return design, y


# A Position after each epoch, without end. Within a long epoch, the share of it that is done,
# so that the caller can pause or stop.
Epochs = Iterator[Position | float]


@dataclass(frozen=True)
class Method:
    title: Message
    epochs: Callable[[Rule, Position, int], Epochs]  # from a position, after that many epochs
    options: frozenset[str]  # the optional settings that it takes
    rows_per_update: int | None = None  # where the method itself fixes that

    @property
    def visits_rows(self) -> bool:
        """Whether it reads the rows themselves, and so has an order to take them in."""
        return "shuffle" in self.options
