"""The interface of a method, and the rule that it applies in each update."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from explorer.arrays import Floats
from explorer.messages import Message
from explorer.model.bowl import Bowl
from explorer.model.objective import Objective
from explorer.model.optimizers.base import Optimizer, State
from explorer.model.rows import Rows

_UPDATE_SECONDS, _CELL_SECONDS, _COMPRESSED_CELL_SECONDS = 8e-6, 1e-8, 1e-9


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
    def rows(self) -> Rows:
        return self.bowl.cost.rows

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
        return self.optimizer(self.alpha_after(epochs), self.momentum, self.bowl)

    @property
    def epoch_seconds(self) -> float:
        """A rough cost, to budget work by. It is the same on every machine."""
        width, on_r = len(self.bowl.free), self.objective.loss.quadratic
        if self.updates_per_epoch == 1 and on_r:
            return _UPDATE_SECONDS + width**2 * _COMPRESSED_CELL_SECONDS
        return self.updates_per_epoch * _UPDATE_SECONDS + len(self.rows) * width * _CELL_SECONDS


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
