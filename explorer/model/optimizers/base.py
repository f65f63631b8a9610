"""The interface of an update rule."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

from explorer.arrays import Floats
from explorer.messages import Message, say
from explorer.model.bowl import Bowl
from explorer.model.penalties.base import Penalty
from explorer.model.theory.recurrence import Recurrence
from explorer.model.theory.step_sizes import StepSizes

# A NamedTuple of float arrays and floats, with `theta` first. Only its optimizer reads the rest.
State = Any
_FEWEST_EPOCHS = 20


class Working(NamedTuple):
    """One update spelled out. In the text, {m} stands for the count of rows."""

    formulas: tuple[str, ...]
    constants: dict[str, float]
    columns: dict[str, Floats]  # a value for each θ
    title: Message | None = None  # where the step has a name of its own


@dataclass(frozen=True)
class Optimizer(ABC):
    alpha: float
    beta: float  # 0 unless it takes momentum
    bowl: Bowl

    title: ClassVar[Message]
    theory: ClassVar[Recurrence | None] = None
    # Whether it takes the momentum setting. None leaves that to the method.
    takes_momentum: ClassVar[bool | None] = False
    # Its update under a penalty with a kink, where it has one. `shrink` is the proximal step.
    proximal_formulas: ClassVar[tuple[str, ...]] = ()
    second_order: ClassVar[bool] = False  # then it needs all the rows, and takes any penalty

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

    @property
    def update(self) -> Callable[[State, Floats], State]:
        """Its step, or its proximal step where the penalty has a kink."""
        penalty = self.bowl.penalty
        proximal = penalty and penalty.kinked and self.proximal_formulas
        return partial(self.proximal_step, penalty) if penalty and proximal else self.step

    def working(self, state: State, gradient: Floats) -> Working:
        """`update` spelled out."""
        if (penalty := self.bowl.penalty) is None:
            return self.explain(state, gradient)
        weight, title = {"λ / m": penalty.weight}, say("Take the step; the penalty spares θ₀")
        if not (penalty.kinked and self.proximal_formulas):
            formulas, constants, columns, _ = self.explain_by_gradient(state, gradient)
            return Working(formulas, constants | weight, columns, title)
        z = state.theta - self.alpha * gradient
        return Working(
            ("z = θ − αg", f"shrink(z) = {penalty.proximal_formula}", *self.proximal_formulas),
            ({"β": self.beta} if self.beta else {}) | weight,
            {"g": gradient, "z": z, "shrink(z)": penalty.proximal(z, self.alpha)},
            title,
        )

    @staticmethod
    def longest_alpha(sizes: StepSizes) -> float:
        """Where there is no theory: the α whose step is as long as the whole way."""
        return sizes.length

    @staticmethod
    def ample_epochs(sizes: StepSizes, alpha: float) -> float:
        return max(_FEWEST_EPOCHS, sizes.ample_epochs(alpha))

    @staticmethod
    def automatic_alpha(sizes: StepSizes) -> float:
        """α where there is no theory. This one suits steps that stay about α long.

        They end by circling at ±α / 2, so α is as large as that allows, unless θ would never
        get there.
        """
        stride = sizes.quiet_stride if sizes.noisy else 1.5 * sizes.finest_stride
        return max(stride, sizes.slowest_stride)
