"""The equation and the table of θ, as they are shown."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, _, format_number, say
from explorer.model.inference import fits_exactly, infer
from explorer.model.plan import SETTLED
from explorer.model.scaling import RAW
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
    return TextTable(
        (_("rows"), "R²", f"RMSE{unit}", f"MAE{unit}"),
        tuple(
            (name, format_number(s.r2, 4), format_number(s.rmse, 5), format_number(s.mae, 5))
            for name, s in parts
            if s
        ),
    )


@dataclass(frozen=True)
class Statistics:
    grid: TextTable
    remarks: tuple[Message, ...]


def statistics(run: Run) -> Statistics:
    """Of the exact optimum, so they are the same at every epoch."""
    data, exact = run.dataset.train.compressed, shown_optimum(run)
    found = infer(data, run.dataset.exact, exact)
    columns = (exact, found.std_errors, found.margins, found.p_values, found.inflation)
    grid = TextTable(
        (_("term"), _("exact"), _("std. error"), "p", _("VIF"), _("95% from"), _("95% to")),
        tuple(
            (
                name,
                format_number(value, 4),
                format_number(error, 3),
                _p_value(p),
                format_number(inflation, 3),
                *(format_number(end, 4) for end in (value - margin, value + margin)),
            )
            for name, value, error, margin, p, inflation in zip(
                parameter_names(run), *columns, strict=True
            )
        ),
    )
    remarks = _why_undefined(run)
    if found.adjusted_r2 is not None:
        adjusted = format_number(found.adjusted_r2, 4)
        remarks.insert(0, say("Adjusted R² of the exact answer: {r2}.", r2=adjusted))
    return Statistics(grid, tuple(remarks))


def _p_value(p: float) -> str:
    return f"< {format_number(1e-4)}" if math.isfinite(p) and p < 1e-4 else format_number(p, 2)


def _why_undefined(run: Run) -> list[Message]:
    data, exact = run.dataset.train.compressed, run.dataset.exact
    if data.count <= exact.rank + 1:
        return [say("Errors are undefined: the parameters use up all the rows.")]
    reasons = [
        (
            bool(exact.collinear.any()),
            say("Collinear terms have no single coefficient, so their errors are undefined."),
        ),
        (not data.varies[:-1].all(), say("A constant term is fixed at 0, so it has no error.")),
        (
            fits_exactly(data, exact),
            say("p-values are undefined: the fit is exact, with no noise to test against."),
        ),
        (not data.varies[-1], say("Adjusted R² is undefined: the target is constant.")),
    ]
    return [reason for applies, reason in reasons if applies]
