"""The one interface that every update rule stands behind."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from explorer.arrays import Floats
from explorer.messages import Message
from explorer.model.penalties.base import Penalty
from explorer.model.theory.recurrence import Recurrence
from explorer.model.theory.step_sizes import Journey

# A NamedTuple of float arrays and floats, with `theta` first. Only its optimizer reads the rest.
State = Any


class Working(NamedTuple):
    """One update spelled out. In the text, {m} stands for the count of rows."""

    formulas: tuple[str, ...]
    constants: dict[str, float]
    columns: dict[str, Floats]  # a value for each θ


@dataclass(frozen=True)
class Optimizer(ABC):
    alpha: float
    beta: float  # 0 unless it takes momentum

    title: ClassVar[Message]
    theory: ClassVar[Recurrence | None] = None
    # Whether it takes the momentum setting. None leaves that to the method.
    takes_momentum: ClassVar[bool | None] = False
    # Its update under a penalty with a kink, where it has one. `shrink` is the proximal step.
    proximal_formulas: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def start(self, theta: Floats) -> State: ...

    @abstractmethod
    def step(self, state: State, gradient: Floats) -> State:
        """A new state. The old one is left as it was, as a history may hold it."""

    @abstractmethod
    def explain(self, state: State, gradient: Floats) -> Working: ...

    def explain_by_gradient(self, state: State, gradient: Floats) -> Working:
        """The same in terms of g, for where a penalty adds to −Xᵀe / m."""
        return self.explain(state, gradient)

    def proximal_step(self, penalty: Penalty, state: State, gradient: Floats) -> State:
        raise NotImplementedError

    @staticmethod
    def automatic_alpha(journey: Journey) -> float:
        """Used where there is no theory. This one suits steps that stay about α long.

        They end by circling at ±α / 2, so α is as large as that allows, unless θ would never
        get there.
        """
        stride = journey.quiet_stride if journey.noisy else 1.5 * journey.finest_stride
        return max(stride, journey.slowest_stride)
