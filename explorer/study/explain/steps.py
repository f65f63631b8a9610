"""One update, formula by formula, with the user's own numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message, _, format_number, say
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
    velocity: Floats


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
        size, velocity = rule.batch_size, moment.position.velocity
        rows = np.arange(min(size, SHOWN_ROWS))
        all_X, all_y = run.bowl.cost.X, run.bowl.cost.y
    else:
        first = moment.update * rule.batch_size
        rows = moment.updates.rows[first : first + rule.batch_size]
        size, velocity = len(rows), moment.updates.velocities[moment.update]
        all_X, all_y = rule.scaled_rows(rows)
        rows = rows[:SHOWN_ROWS]
    X, y = rule.scaled_rows(rows)
    e = all_y - all_X @ theta
    lines = run.dataset.table.lines[run.dataset.train.rows.in_table(rows)]
    raw = rule.rows.take(rows)[0]
    return _Batch(size, lines, raw, X, y, y - X @ theta, float(e @ e), all_X.T @ e, velocity)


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
    total = format_number(batch.squares if batch.size == m else 2 * m * moment.cost)
    return [
        Step(
            say("Add up the squared errors (rows: {rows})", rows=batch.size),
            "eᵀe = Σ e²",
            f"{squares} = {format_number(batch.squares)}",
        ),
        Step(
            say("The cost, over all m = {rows} training rows", rows=m),
            "J = eᵀe / 2m",
            f"{total} / (2 × {m}) = {format_number(moment.cost)}",
        ),
    ]


def _update(moment: Moment, batch: _Batch) -> list[Step]:
    rule, theta = moment.run.plan.rule, moment.theta
    alpha, beta = rule.alpha_after(moment.epoch), rule.momentum
    change = beta * batch.velocity + alpha / batch.size * batch.pull
    shown = range(min(len(theta), SHOWN_TERMS + 1))
    pulls = [
        f"{symbol(j)}: {' + '.join(_cut(_products(batch, j), batch.size))}"
        f" = {format_number(batch.pull[j])}"
        for j in shown
    ]
    count = "m" if rule.updates_per_epoch == 1 else "b"
    formula = f"θ ← θ + (α / {count}) Xᵀe"
    working = f"α / {count} = {format_number(alpha)} / {batch.size}"
    working += f" = {format_number(alpha / batch.size)}"
    columns = {"θ": theta, f"(α / {count}) Xᵀe": alpha / batch.size * batch.pull}
    if beta:
        formula = f"v ← βv + (α / {count}) Xᵀe,   θ ← θ + v"
        working += f"\nβ = {format_number(beta)}"
        columns["βv"] = beta * batch.velocity
    columns[_("new θ")] = theta + change
    names = parameter_names(moment.run)
    rows = [(names[j], *(format_number(values[j]) for values in columns.values())) for j in shown]
    if len(rows) < len(theta):
        rows.append((_MORE,) * len(rows[0]))
    return [
        Step(
            say("Weigh the errors by each column: this points downhill, hence the plus below"),
            f"Xᵀe = −{count}∇J",
            "\n".join(_cut(pulls, len(theta))),
        ),
        Step(say("Take the step"), formula, working, TextTable((_("term"), *columns), tuple(rows))),
    ]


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
