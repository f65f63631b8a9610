"""What a user asks of a descent."""

import math
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Final, Literal

from explorer.messages import Message, UserError, say
from explorer.model.methods import METHODS
from explorer.model.scaling import SCALINGS

AUTO: Final = "auto"
Auto = Literal["auto"]
STARTS = {"random": say("random"), "zeros": say("zeros")}
MAX_EPOCHS = 10_000_000
MAX_SEED = 2**63 - 1
DEFAULT_BATCH_SIZE = 32

# The settings that only some methods take, each with the value that asks for nothing.
METHOD_OPTIONS: dict[str, Any] = {"batch_size": None, "momentum": 0, "shuffle": True, "decay": 0}
_OPTION_NAMES = {
    "batch_size": say("The batch size"),
    "momentum": say("Momentum"),
    "shuffle": say("Shuffling"),
    "decay": say("The decay of α"),
}


@dataclass(frozen=True)
class Settings:
    """Valid once made. Study files store these fields by name."""

    scaling: str = "minmax"
    alpha: float | Auto = AUTO
    epochs: int | Auto = AUTO
    start: str | tuple[float, ...] = "random"
    seed: int = 0
    method: str = "batch"
    batch_size: int | None = None
    momentum: float | Auto = 0.0
    shuffle: bool = True
    decay: float | Auto = 0.0

    def __post_init__(self) -> None:
        for valid, refusal in self._rules():
            if not valid:
                raise UserError(refusal)
        for option, neutral in METHOD_OPTIONS.items():
            if option not in METHODS[self.method].options and getattr(self, option) != neutral:
                raise UserError(
                    say(
                        "{setting} does not apply to the method “{method}”.",
                        setting=_OPTION_NAMES[option],
                        method=self.method,
                    )
                )

    def with_method(self, method: str) -> "Settings":
        """The same, less the options that this method does not take."""
        takes = METHODS[method].options
        dropped = {name: value for name, value in METHOD_OPTIONS.items() if name not in takes}
        return replace(self, method=method, **dropped)

    def rescaled(self, scaling: str) -> "Settings":
        """The same, less a given starting θ, which means nothing under another scaling."""
        start = self.start if isinstance(self.start, str) else "random"
        return replace(self, scaling=scaling, start=start)

    def _rules(self) -> list[tuple[bool, Message]]:
        return [
            (
                self.scaling in SCALINGS,
                say("The scaling must be one of: {names}.", names=(*SCALINGS,)),
            ),
            (
                self.method in METHODS,
                say("The method must be one of: {names}.", names=(*METHODS,)),
            ),
            (
                self.alpha == AUTO or _is_real(self.alpha, 1e-300, 1e300),
                say("α must be a number above 0, such as 0.1 or 1e-7."),
            ),
            (
                self.epochs == AUTO or _is_whole(self.epochs, 1, MAX_EPOCHS),
                say("Epochs must be a whole number from 1 to {limit}.", limit=MAX_EPOCHS),
            ),
            (
                all(_is_real(value, -1e140, 1e140) for value in self.start)
                if isinstance(self.start, tuple)
                else self.start in STARTS,
                say("The start must be “random”, “zeros” or a finite number for each θ."),
            ),
            (
                _is_whole(self.seed, 0, MAX_SEED),
                say("The seed must be a whole number, 0 or more."),
            ),
            (
                self.batch_size is None or _is_whole(self.batch_size, 1, math.inf),
                say("The batch size must be a whole number, 1 or more."),
            ),
            (
                self.momentum == AUTO or _is_real(self.momentum, 0, math.nextafter(1, 0)),
                say("Momentum must be at least 0 and below 1, such as 0.9."),
            ),
            (
                self.decay == AUTO or _is_real(self.decay, 0, 1e6),
                say("The decay of α must be from 0 to 1e6, such as 0.01."),
            ),
        ]


def _is_real(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high


def _is_whole(value: object, low: int, high: float) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high
