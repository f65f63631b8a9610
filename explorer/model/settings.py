"""What a user asks of a descent. To add a setting, declare it here."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from explorer.declared import AUTO, Auto, Declared, Form, Number, OneOf, Switch, setting
from explorer.messages import Message, joined, say
from explorer.messages.course import course
from explorer.model.losses.base import EVEN_ODDS
from explorer.model.methods import METHODS
from explorer.model.optimizers import NEWTON, OPTIMIZERS
from explorer.model.optimizers.base import Optimizer
from explorer.model.optimizers.plain import Plain
from explorer.model.penalties import NO_PENALTY, PENALTIES
from explorer.model.scaling import RAW, SCALINGS
from explorer.model.validation.scheme import LEAVE_ONE_OUT, MAX_FOLDS, LeaveOneOut

__all__ = [
    "AUTO",
    "DEFAULT_BATCH_SIZE",
    "MAX_EPOCHS",
    "STARTS",
    "Auto",
    "Settings",
]

STARTS = {"random": say("random"), "zeros": say("zeros")}
MAX_EPOCHS = 10_000_000
DEFAULT_BATCH_SIZE = 32
_THETA = Number("θ", -1e140, 1e140)


class _Start(OneOf):
    """A named start, or a number for each θ."""

    metavar = "random|zeros|θ0,θ1,…"

    def accepts(self, value: Any) -> bool:
        if isinstance(value, tuple):
            return all(map(_THETA.accepts, value))
        return super().accepts(value)

    def parse(self, text: str) -> Any:
        return tuple(map(_THETA.parse, text.split(","))) if "," in text else text

    def flag_options(self) -> dict[str, Any]:
        return Form.flag_options(self)

    def flag_words(self, flag: str, value: Any) -> list[str]:
        text = value if isinstance(value, str) else ",".join(map(repr, value))
        return super().flag_words(flag, text)


def _if_method_takes(option: str, name: Message) -> Callable[[Any], Message | None]:
    takers = tuple(key for key, method in METHODS.items() if option in method.options)

    def objection(values: Any) -> Message | None:
        if values.method in takers:
            return None
        return say(
            "{setting} does not apply to the method “{method}”. Leave it out, or choose one of "
            "these methods: {names}.",
            setting=name,
            method=values.method,
            names=takers,
        )

    return objection


def _momentum_objection(values: Any) -> Message | None:
    takes = OPTIMIZERS.get(values.optimizer, Plain).takes_momentum
    if takes is None:
        return _if_method_takes("momentum", say("Momentum"))(values)
    if takes:
        return None
    return say(
        "Momentum does not apply to the optimizer “{optimizer}”. Leave it out, or choose one of "
        "these optimizers: {names}.",
        optimizer=values.optimizer,
        names=tuple(key for key, each in OPTIMIZERS.items() if each.takes_momentum is not False),
    )


def _lambda_objection(values: Any) -> Message | None:
    if values.penalty != NO_PENALTY:
        return None
    return say(
        "λ is the strength of a penalty. Leave it out, or choose one of these penalties: {names}.",
        names=(*PENALTIES,),
    )


@dataclass(frozen=True)
class Settings(Declared):
    scaling: str = setting(
        "minmax",
        OneOf({name: method.title for name, method in SCALINGS.items()}),
        say("Scaling"),
        say("Min-max maps each feature to 0–1. Z-score centres it, which is often faster."),
        refusal=say("The scaling must be one of: {names}.", names=(*SCALINGS,)),
        more=False,
    )
    alpha: float | Auto = setting(
        AUTO,
        Number("auto|A", 1e-300, 1e300, words=(AUTO,)),
        say("Learning rate α"),
        say("The size of each step. Too small crawls; too large overshoots and diverges."),
        refusal=say("α must be a number above 0, such as 0.1 or 1e-7."),
        more=False,
    )
    epochs: int | Auto = setting(
        AUTO,
        Number("auto|N", 1, MAX_EPOCHS, whole=True, words=(AUTO,)),
        say("Epochs"),
        say("An epoch is one pass over all the training rows."),
        refusal=say("Epochs must be a whole number from 1 to {limit}.", limit=MAX_EPOCHS),
        more=False,
    )
    penalty: str = setting(
        NO_PENALTY,
        OneOf({NO_PENALTY: say("no penalty")} | {n: each.title for n, each in PENALTIES.items()}),
        say("Penalty"),
        say("Against overfitting: ridge shrinks every θ, and lasso sets the weak ones to 0."),
        refusal=say("The penalty must be one of: {names}.", names=(NO_PENALTY, *PENALTIES)),
    )
    lam: float | Auto = setting(
        AUTO,
        Number("auto|L", 0, 1e300, words=(AUTO,)),
        say("Strength λ"),
        say("How much the penalty counts in J. Auto takes the λ with the least validated error."),
        refusal=say("λ must be a number, 0 or more, such as 10 or 1e-3."),
        objection=_lambda_objection,
        flag="--lambda",
    )
    folds: int | LeaveOneOut | None = setting(
        None,
        Number("K|loo", 2, MAX_FOLDS, whole=True, words=(LEAVE_ONE_OUT,), optional=True),
        say("Folds"),
        say(
            "Cross-validate: predict each of this many folds of the training rows from the "
            "others. “loo” leaves out one row at a time. An automatic λ uses 10 if not given."
        ),
        refusal=say(
            "The folds must be a whole number from 2 to {limit}, or “loo”.", limit=MAX_FOLDS
        ),
    )
    optimizer: str = setting(
        AUTO,
        OneOf({AUTO: say("auto")} | {name: each.title for name, each in OPTIMIZERS.items()}),
        say("Optimizer"),
        say(
            "The rule that turns a gradient into a step. Auto is the plain loop, or momentum or "
            "Newton's method where that would be too slow."
        ),
        refusal=say("The optimizer must be one of: {names}.", names=(AUTO, *OPTIMIZERS)),
    )
    method: str = setting(
        "batch",
        OneOf({name: method.title for name, method in METHODS.items()}),
        say("Method"),
        say("Update θ from all the rows at once, from a few, or from one at a time."),
        refusal=say("The method must be one of: {names}.", names=(*METHODS,)),
    )
    batch_size: int | None = setting(
        None,
        Number("N", 1, math.inf, whole=True, optional=True),
        say("Batch size"),
        say("The rows behind each update of mini-batch descent: 32 if not given."),
        refusal=say("The batch size must be a whole number, 1 or more."),
        objection=_if_method_takes("batch_size", say("The batch size")),
    )
    shuffle: bool = setting(
        True,
        Switch(),
        say("Shuffle"),
        say("Shuffling visits the rows in a new order every epoch."),
        objection=_if_method_takes("shuffle", say("Shuffling")),
    )
    momentum: float | Auto = setting(
        0.0,
        Number("auto|B", 0, math.nextafter(1, 0), words=(AUTO,)),
        say("Momentum β"),
        say(
            "The share of each step that is carried into the next, from 0 to below 1. Nesterov "
            "needs some, and takes 0 as auto."
        ),
        refusal=say("Momentum must be at least 0 and below 1, such as 0.9."),
        objection=_momentum_objection,
    )
    decay: float | Auto = setting(
        0.0,
        Number("auto|D", 0, 1e6, words=(AUTO,)),
        say("Decay of α"),
        say("Epoch k uses α / (1 + decay·k), which lets a noisy descent settle."),
        refusal=say("The decay of α must be from 0 to 1e6, such as 0.01."),
        objection=_if_method_takes("decay", say("The decay of α")),
    )
    start: str | tuple[float, ...] = setting(
        "random",
        _Start(STARTS),
        say("Start"),
        say("Where θ is before the first epoch."),
        refusal=say("The start must be “random”, “zeros” or a finite number for each θ."),
    )
    seed: int = setting(
        0,
        Number("S", 0, 2**63 - 1, whole=True),
        say("Seed"),
        say("The same seed gives the same start, shuffle, hold-out and folds."),
        refusal=say("The seed must be a whole number, 0 or more."),
    )
    threshold: float = setting(
        EVEN_ODDS,
        Number("P", 0, 1),
        say("Threshold"),
        say("For a yes/no target: the probability from which a row is called positive."),
        refusal=say("The threshold must be from 0 to 1, such as 0.5."),
        more=False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.momentum == 0 and self.update_rule.takes_momentum:
            object.__setattr__(self, "momentum", AUTO)  # with none, it would be plain descent

    @property
    def update_rule(self) -> type[Optimizer]:
        """The optimizer that they name. Auto starts from the plain loop."""
        return OPTIMIZERS.get(self.optimizer, Plain)

    @property
    def automatic(self) -> bool:
        """Whether the descent is left to the app, which then makes sure that it arrives."""
        left_open = self.optimizer == self.alpha == self.epochs == AUTO
        return left_open and self.method == "batch" and not self.momentum and self.scaling != RAW

    def left_to_the_app(self) -> "Settings":
        """The same model, by a descent that is sure to arrive."""
        same = "penalty", "lam", "folds", "seed", "start", "threshold"
        kept = {key: getattr(self, key) for key in same}
        if self.scaling != RAW:
            return Settings(self.scaling, **kept)
        if self.penalty == NO_PENALTY:
            return Settings(RAW, **kept).rescaled("minmax")
        return Settings(RAW, optimizer=NEWTON, **kept)  # a penalty is on θ, so its scaling counts

    @property
    def validates(self) -> bool:
        return self.folds is not None or (self.penalty != NO_PENALTY and self.lam == AUTO)

    @property
    def conflict(self) -> Message | None:
        """Why these cannot be trained together. A user may pass through one on the way to more."""
        penalty, rule = PENALTIES.get(self.penalty), self.update_rule
        if rule.second_order and METHODS[self.method].visits_rows:
            return say("Newton's method needs all the rows at once. Choose the batch method.")
        if penalty is None or not penalty.kinked or rule.second_order:
            return None
        if not rule.proximal_formulas:
            able = (*(name for name, each in OPTIMIZERS.items() if each.proximal_formulas), NEWTON)
            why = say("Choose one of these optimizers: {names}; or use ridge.", names=able)
        elif METHODS[self.method].visits_rows:
            why = say("Noise would undo them. Choose the batch method, or use ridge.")
        elif self.momentum and not self.update_rule.takes_momentum:
            why = say("For momentum, choose the optimizer “nesterov”.")
        else:
            return None
        needs = say("The {penalty} needs steps that land on exact zeros.", penalty=penalty.title)
        return joined(needs, why)

    def changed(self, **changes: Any) -> Self:
        """The automatic β that came with an optimizer also leaves with it."""
        leaves = changes.get("optimizer", self.optimizer) != self.optimizer
        if leaves and self.momentum == AUTO:
            changes.setdefault("momentum", 0.0)
        return super().changed(**changes)

    def rescaled(self, scaling: str) -> "Settings":
        """The same, less a given starting θ, which means nothing under another scaling."""
        start = self.start if isinstance(self.start, str) else course().start
        return replace(self, scaling=scaling, start=start)
