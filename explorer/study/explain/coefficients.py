"""The equation and the table of θ, as they are shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, format_number, say
from explorer.model.plan import SETTLED
from explorer.model.scaling import RAW
from explorer.model.validation.scheme import LEAVE_ONE_OUT
from explorer.study.data.terms import symbol
from explorer.study.explain.metrics import Metrics
from explorer.study.run import Moment, Run

_ROUNDING = 1e-13
_UNIT_LETTERS = 9
_NUMBER_LETTERS = 12


@dataclass(frozen=True)
class TextTable:
    """A small table in words, with the row's name first."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def term_names(run: Run) -> list[str]:
    """One for each θ."""
    return [_("intercept"), *(term.name for term in run.dataset.terms)]


def parameter_names(run: Run) -> list[str]:
    return [f"{symbol(index)} {name}" for index, name in enumerate(term_names(run))]


def shown_optimum(run: Run) -> Floats:
    """In the data's own units, with 0 for what is only rounding."""
    data = run.dataset.train.compressed
    exact = run.bowl.scaling.unscale(run.optimum)
    effects = np.abs(exact) * np.append(1.0, data.magnitude[:-1])
    return np.where(effects <= _ROUNDING * effects.max(), 0.0, exact)


def shown_coefficients(moment: Moment) -> Floats:
    """A θ that has settled on an exact 0 shows as 0, not as the 1e-9 left of its start."""
    settled = moment.run.bowl.distance(moment.theta) <= 10 * SETTLED
    return np.where(settled & (shown_optimum(moment.run) == 0), 0.0, moment.coefficients)


def signed_sum(
    values: Sequence[float], factors: Sequence[str], number: Callable[[float], str], minus: str
) -> str:
    """values[0] + values[1]·factors[0] + …, with each sign between the terms."""
    text = number(values[0])
    for value, factor in zip(values[1:], factors, strict=False):
        text += f" {minus if value < 0 else '+'} {number(abs(value))}{factor}"
    return text


def equation(target: str, names: Sequence[str], values: Sequence[float], room: int | None) -> str:
    """For reading, to six figures, with as many terms as fit in about `room` letters."""
    factors = [f"·{name}" for name in names]
    if room:
        used = np.cumsum([len(factor) + _NUMBER_LETTERS for factor in factors]) + len(target)
        factors = factors[: max(1, int(np.searchsorted(used, room)))]
    rest = " + …" if len(factors) < len(names) else ""
    return f"{target} = {signed_sum(values, factors, format_number, '−')}{rest}"


def equation_pieces(moment: Moment) -> list[str]:
    """The whole equation, in the pieces between which a line may break."""
    first, *rest = shown_coefficients(moment).tolist()
    terms = zip(rest, _factors(moment), strict=True)
    start = f"{moment.run.dataset.selection.target} = {format_number(first)}"
    return [
        start,
        *(f"{'−' if v < 0 else '+'} {format_number(abs(v))}·{name}" for v, name in terms),
    ]


def _factors(moment: Moment) -> list[str]:
    return [term.factor for term in moment.run.dataset.terms]


def equation_at(moment: Moment, room: int | None = None) -> str:
    target = moment.run.dataset.selection.target
    return equation(target, _factors(moment), shown_coefficients(moment).tolist(), room)


def theta_grid(moment: Moment) -> TextTable:
    columns = (moment.theta, shown_coefficients(moment), shown_optimum(moment.run))
    scaled = moment.run.settings.scaling != RAW
    return TextTable(
        (_("term"), _("θ (scaled)") if scaled else "θ", _("real units"), _("exact")),
        tuple(
            (name, *map(format_number, values))
            for name, *values in zip(parameter_names(moment.run), *columns, strict=True)
        ),
    )


def metrics_grid(metrics: Metrics, target: str) -> TextTable:
    unit = f" ({target})" if len(target) <= _UNIT_LETTERS else ""
    parts = [(_("training"), metrics.train), (_("hold-out"), metrics.holdout)]
    if cv := metrics.cv:
        folds = say("{count} folds", count=cv.folds)
        parts.insert(1, (_("one left out") if cv.folds == LEAVE_ONE_OUT else str(folds), cv))
    return TextTable(
        (_("rows"), "R²", f"RMSE{unit}", f"MAE{unit}"),
        tuple(
            (name, format_number(s.r2, 4), format_number(s.rmse, 5), format_number(s.mae, 5))
            for name, s in parts
            if s
        ),
    )
