"""One update, formula by formula, with the user's own numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message, _, format_number, say
from explorer.model.optimizers.base import Optimizer, State, Working
from explorer.model.penalties.base import Penalty
from explorer.model.scaling import RAW, SCALINGS
from explorer.study.data.terms import symbol
from explorer.study.explain.coefficients import TextTable, parameter_names
from explorer.study.run import Moment

SHOWN_ROWS = 6
SHOWN_TERMS = 4
_MORE = "…"


@dataclass(frozen=True)
class Step:
    title: Message
    formula: str
    working: str = ""
    grid: TextTable | None = None


@dataclass(frozen=True, eq=False)
class _Batch:
    """The rows behind one update. `X`, `y` and `e` hold the first few; totals are over all."""

    size: int
    lines: Ints
    raw: Floats
    X: Floats
    y: Floats
    e: Floats
    squares: float
    pull: Floats
    state: State


def steps(moment: Moment) -> list[Step]:
    """The update that leads on from this moment."""
    with np.errstate(over="ignore", invalid="ignore"):
        batch = _batch(moment)
        return [
            _scaling(moment, batch),
            _design(moment, batch),
            _errors(moment, batch),
            *_cost(moment, batch),
            *_update(moment, batch),
        ]


def _batch(moment: Moment) -> _Batch:
    run, rule, theta = moment.run, moment.run.plan.rule, moment.theta
    if rule.updates_per_epoch == 1:
        size, state = rule.batch_size, moment.position.state
        rows = np.arange(min(size, SHOWN_ROWS))
        all_X, all_y = run.bowl.cost.X, run.bowl.cost.y
    else:
        first = moment.update * rule.batch_size
        rows = moment.updates.rows[first : first + rule.batch_size]
        size, state = len(rows), moment.updates.states[moment.update]
        all_X, all_y = rule.scaled_rows(rows)
        rows = rows[:SHOWN_ROWS]
    X, y = rule.scaled_rows(rows)
    e = all_y - all_X @ theta
    lines = run.dataset.table.lines[run.dataset.train.rows.in_table(rows)]
    raw = rule.rows.take(rows)[0]
    return _Batch(size, lines, raw, X, y, y - X @ theta, float(e @ e), all_X.T @ e, state)


def _scaling(moment: Moment, batch: _Batch) -> Step:
    scaling, terms = moment.run.bowl.scaling, moment.run.dataset.terms
    lines = [
        f"{term.name}: ({format_number(x)} − {_bracketed(offset)}) / {format_number(scale)}"
        f" = {format_number(scaled)}"
        for term, x, offset, scale, scaled in zip(
            terms[:SHOWN_TERMS],
            batch.raw[0],
            scaling.offset,
            scaling.scale,
            batch.X[0, 1:],
            strict=False,
        )
    ]
    formula = str(SCALINGS[scaling.method].formula)
    if scaling.method == RAW:
        return Step(say("The features are used as they are"), formula)
    title = say("Normalize each feature, as for line {line}", line=str(batch.lines[0]))
    return Step(title, formula, "\n".join(_cut(lines, len(terms))))


def _design(moment: Moment, batch: _Batch) -> Step:
    terms = moment.run.dataset.terms
    names = _cut([term.name for term in terms[:SHOWN_TERMS]], len(terms))
    cells = [
        _cut([format_number(value) for value in row[: SHOWN_TERMS + 1]], len(row))
        for row in batch.X
    ]
    grid = _by_line(batch, [_("ones"), *names], cells)
    return Step(say("Put a column of ones first, for the bias θ₀"), "X = [1  x′]", grid=grid)


def _errors(moment: Moment, batch: _Batch) -> Step:
    theta, h = moment.theta, batch.y - batch.e
    products = [
        f"{_bracketed(x)}×{_bracketed(value)}"
        for x, value in zip(batch.X[0], theta[: SHOWN_TERMS + 1], strict=False)
    ]
    cells = [
        [*map(format_number, row)] for row in zip(batch.y, h, batch.e, batch.e**2, strict=True)
    ]
    return Step(
        say("Predict, and take the errors"),
        "h = Xθ,   e = y − h",
        f"h₁ = {' + '.join(_cut(products, len(theta)))} = {format_number(h[0])}",
        _by_line(batch, ["y", "h", "e", "e²"], cells),
    )


def _cost(moment: Moment, batch: _Batch) -> list[Step]:
    m = moment.run.dataset.train.count
    squares = " + ".join(_cut([format_number(e * e) for e in batch.e], batch.size))
    total = format_number(batch.squares if batch.size == m else 2 * m * moment.misfit)
    formula, working = "J = eᵀe / 2m", f"{total} / (2 × {m})"
    if penalty := moment.run.bowl.penalty:
        lam, size = (
            format_number(moment.run.bowl.lam),
            format_number(penalty.size(moment.theta[1:]).item()),
        )
        formula = f"J = (eᵀe / 2 + λP) / m,   P = {penalty.formula},   j ≥ 1"
        working = f"({total} / 2 + {lam} × {size}) / {m}"
    return [
        Step(
            say("Add up the squared errors (rows: {rows})", rows=batch.size),
            "eᵀe = Σ e²",
            f"{squares} = {format_number(batch.squares)}",
        ),
        Step(
            say("The cost, over all m = {rows} training rows", rows=m),
            formula,
            f"{working} = {format_number(moment.cost)}",
        ),
    ]


def _update(moment: Moment, batch: _Batch) -> list[Step]:
    count = "m" if moment.run.plan.rule.updates_per_epoch == 1 else "b"
    pulls = [
        f"{symbol(j)}: {' + '.join(_cut(_products(batch, j), batch.size))} = {format_number(pull)}"
        for j, pull in enumerate(batch.pull[: SHOWN_TERMS + 1])
    ]
    return [
        Step(
            say("Weigh the errors by each column: this points downhill"),
            f"Xᵀe = −{count}∇{f'(eᵀe / 2{count})' if moment.run.bowl.penalty else 'J'}",
            "\n".join(_cut(pulls, len(batch.pull))),
        ),
        _step(moment, batch, count),
    ]


def _step(moment: Moment, batch: _Batch, count: str) -> Step:
    """In the optimizer's own formulas. `count` is the symbol for the number of rows."""
    rule, penalty = moment.run.plan.rule, moment.run.bowl.penalty
    optimizer, gradient = rule.optimizer_after(moment.epoch), -batch.pull / batch.size
    if penalty:
        gradient = gradient + penalty.gradient(moment.theta)
        formulas, constants, parts = _penalized(optimizer, penalty, batch.state, gradient)
    else:
        formulas, constants, parts = optimizer.explain(batch.state, gradient)
    alpha = format_number(optimizer.alpha)
    if "g" in parts:
        pull = f" + {penalty.gradient_formula}" if penalty and penalty.gradient_formula else ""
        formulas = ("g = −Xᵀe / {m}" + pull, *formulas)
        first = f"α = {alpha},   {count} = {batch.size}"
    else:
        rate = format_number(optimizer.alpha / batch.size)
        first = f"α / {count} = {alpha} / {batch.size} = {rate}"
    given = ",   ".join(f"{name} = {format_number(value)}" for name, value in constants.items())
    columns = {
        "θ": moment.theta,
        **{name.format(m=count): values for name, values in parts.items()},
        _("new θ"): rule.step_after(moment.epoch)(batch.state, gradient).theta,
    }
    names = parameter_names(moment.run)
    rows = [
        (name, *(format_number(values[j]) for values in columns.values()))
        for j, name in enumerate(names[: SHOWN_TERMS + 1])
    ]
    if len(rows) < len(names):
        rows.append((_MORE,) * len(rows[0]))
    return Step(
        say("Take the step; the penalty spares θ₀") if penalty else say("Take the step"),
        ",   ".join(formulas).format(m=count),
        f"{first}\n{given}".strip(),
        TextTable((_("term"), *columns), tuple(rows)),
    )


def _penalized(optimizer: Optimizer, penalty: Penalty, state: State, gradient: Floats) -> Working:
    weight = {"λ / m": penalty.weight}
    if not penalty.kinked:
        formulas, constants, parts = optimizer.explain_by_gradient(state, gradient)
        return Working(formulas, constants | weight, parts)
    z = state.theta - optimizer.alpha * gradient
    return Working(
        ("z = θ − αg", f"shrink(z) = {penalty.proximal_formula}", *optimizer.proximal_formulas),
        ({"β": optimizer.beta} if optimizer.beta else {}) | weight,
        {"g": gradient, "z": z, "shrink(z)": penalty.proximal(z, optimizer.alpha)},
    )


def _products(batch: _Batch, column: int) -> list[str]:
    pairs = zip(batch.X[:, column], batch.e, strict=True)
    return [f"{_bracketed(x)}×{_bracketed(e)}" for x, e in pairs]


def _by_line(batch: _Batch, header: Sequence[str], cells: Sequence[Sequence[str]]) -> TextTable:
    rows = [(str(line), *row) for line, row in zip(batch.lines, cells, strict=True)]
    if len(rows) < batch.size:
        rows.append((_MORE,) * len(rows[0]))
    return TextTable((_("line"), *header), tuple(rows))


def _cut(items: list[str], total: int) -> list[str]:
    return items if len(items) >= total else [*items, _MORE]


def _bracketed(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)
