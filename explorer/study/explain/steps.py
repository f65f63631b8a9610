"""One update, formula by formula, with the user's own numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message, _, format_number, say
from explorer.messages.course import course, in_course_formula
from explorer.model.optimizers.base import State
from explorer.model.scaling import RAW, SCALINGS
from explorer.study.data.terms import symbol
from explorer.study.explain.coefficients import TextTable, parameter_names
from explorer.study.run import Moment, Need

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
    """The rows behind one update. `X`, `y` and `h` hold the first few; totals are over all."""

    size: int
    lines: Ints
    raw: Floats
    X: Floats
    y: Floats
    h: Floats
    w: Floats | None  # scaled to a mean of 1
    loss: float  # Σ wℓ
    pull: Floats  # Xᵀe
    gradient: Floats
    state: State

    @property
    def e(self) -> Floats:
        return course().sign * (self.y - self.h)

    @property
    def pulls(self) -> Floats:
        return self.e if self.w is None else self.w * self.e


def steps(moment: Moment) -> list[Step]:
    """The update that leads on from this moment."""
    with np.errstate(over="ignore", invalid="ignore"):
        batch = _batch(moment)
        worked = [
            _scaling(moment, batch),
            _design(moment, batch),
            _errors(moment, batch),
            *_cost(moment, batch),
            *_update(moment, batch),
        ]
    return [replace(step, formula=in_course_formula(step.formula)) for step in worked]


def _batch(moment: Moment) -> _Batch:
    run, rule, theta = moment.run, moment.run.plan.rule, moment.theta
    cost = rule.objective
    if rule.updates_per_epoch == 1:
        size, state = rule.batch_size, moment.position.state
        rows, misfit, gradient = (
            np.arange(min(size, SHOWN_ROWS)),
            moment.misfit,
            cost.value_and_gradient(theta)[1],
        )
    else:
        first = moment.update * rule.batch_size
        rows = moment.updates.rows[first : first + rule.batch_size]
        size, state = len(rows), moment.updates.states[moment.update]
        X, y, w = cost.scaled_rows(rows)
        misfit = float(np.mean(cost.loss.value(y, X @ theta) * (1.0 if w is None else w)))
        gradient = cost.gradient_on(X, y, w, theta)
    rows = rows[:SHOWN_ROWS]
    (X, y, w), raw = cost.scaled_rows(rows), rule.rows.take(rows)[0]
    lines = run.dataset.table.lines[run.dataset.train.rows.in_table(rows)]
    slope = gradient - cost.penalty.gradient(theta) if cost.penalty else gradient
    pull = -course().sign * size * slope
    h = cost.loss.predict(X @ theta)
    return _Batch(size, lines, raw, X, y, h, w, size * misfit, pull, gradient, state)


def _scaling(moment: Moment, batch: _Batch) -> Step:
    scaling, terms = moment.run.bowl.scaling, moment.run.dataset.terms
    lines = [
        f"{term.label}: ({format_number(x)} − {_bracketed(offset)}) / {format_number(scale)}"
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
    if scaling.method != RAW and scaling.constant is not None and 0 in scaling.constant:
        formula = str(say("x′ = x / scale, with no shift, as there is no intercept"))
    if scaling.method == RAW:
        return Step(say("The features are used as they are"), formula)
    title = say("Normalize each feature, as for line {line}", line=str(batch.lines[0]))
    return Step(title, formula, "\n".join(_cut(lines, len(terms))))


def _design(moment: Moment, batch: _Batch) -> Step:
    terms = moment.run.dataset.terms
    names = _cut([term.label for term in terms[:SHOWN_TERMS]], len(terms))
    cells = [
        _cut([format_number(value) for value in row[: SHOWN_TERMS + 1]], len(row))
        for row in batch.X
    ]
    grid = _by_line(batch, [_("ones"), *names], cells)
    if not moment.run.bowl.free[0]:
        grid = _by_line(batch, ["0", *names], cells)
        return Step(say("With no intercept, zeros keep θ₀ at 0"), "X = [0  x′]", grid=grid)
    return Step(say("Put a column of ones first, for the bias θ₀"), "X = [1  x′]", grid=grid)


def _errors(moment: Moment, batch: _Batch) -> Step:
    theta, loss = moment.theta, moment.run.bowl.cost.loss
    products = [
        f"{_bracketed(x)}×{_bracketed(value)}"
        for x, value in zip(batch.X[0], theta[: SHOWN_TERMS + 1], strict=False)
    ]
    columns = {"y": batch.y, "h": batch.h, "e": batch.e}
    if moment.run.has(Need.SQUARED_ERROR):
        columns["e²"] = batch.e**2
    else:
        columns["ℓ"] = loss.value(batch.y, batch.X @ theta)
    if batch.w is not None:
        columns["w"] = batch.w
    h = loss.hypothesis.text if loss.hypothesis else "{0}"
    first = h.format(" + ".join(_cut(products, len(theta))))
    cells = [[*map(format_number, row)] for row in zip(*columns.values(), strict=True)]
    return Step(
        say("Predict, and take the errors"),
        f"h = {h.format('Xθ')},   e = y − h",
        f"h₁ = {first} = {format_number(batch.h[0])}",
        _by_line(batch, [*columns], cells),
    )


def _cost(moment: Moment, batch: _Batch) -> list[Step]:
    m, cost = moment.run.dataset.train.count, moment.run.bowl.cost
    w, rows = "" if batch.w is None else "w", batch.size
    if squared := moment.run.has(Need.SQUARED_ERROR):
        title, total = say("Add up the squared errors (rows: {rows})", rows=rows), f"eᵀ{w.upper()}e"
        summed, half = f"{total} = Σ {w}e²", " / 2"
    else:
        title, total = say("Add up the losses (rows: {rows})", rows=rows), f"Σ {w}ℓ"
        summed, half = f"{total},   ℓ = {cost.loss.formula},   z = Xθ", ""
    times = 2 if squared else 1
    values = times * cost.loss.value(batch.y, batch.X @ moment.theta)
    each = _cut([*map(format_number, values if batch.w is None else batch.w * values)], rows)
    whole = format_number(times * m * moment.misfit)
    formula, working = f"J = {total} / m", f"{whole} / {m}"
    if cost.penalty:
        lam, size = cost.penalty.weight * m, cost.penalty.size(moment.theta[1:]).item()
        formula = f"J = ({total}{half} + λP) / m,   P = {cost.penalty.formula},   j ≥ 1"
        working = f"({whole}{half} + {format_number(lam)} × {format_number(size)}) / {m}"
    elif squared:
        formula, working = f"J = {total} / 2m", f"{whole} / (2 × {m})"
    if w:
        formula += ",   " + _("w and λ are divided by the mean weight")
    return [
        Step(title, summed, f"{' + '.join(each)} = {format_number(times * batch.loss)}"),
        Step(
            say("The cost, over all m = {rows} training rows", rows=m),
            formula,
            f"{working} = {format_number(moment.cost)}",
        ),
    ]


def _update(moment: Moment, batch: _Batch) -> list[Step]:
    count = "m" if moment.run.plan.rule.updates_per_epoch == 1 else "b"
    misfit = "(J − λP / m)" if moment.run.has(Need.SHRINKAGE) else "J"
    pulls = [
        f"{symbol(j)}: {' + '.join(_cut(_products(batch, j), batch.size))} = {format_number(pull)}"
        for j, pull in enumerate(batch.pull[: SHOWN_TERMS + 1])
    ]
    penalty = moment.run.bowl.penalty
    slopes = batch.gradient + (penalty.kink_slopes(moment.theta) if penalty else 0)
    each = [f"∂J/∂{symbol(j)} = {format_number(g)}" for j, g in enumerate(slopes[: len(pulls)])]
    pull = f" + {penalty.gradient_formula or '(λ / m) ∇P'},   j ≥ 1" if penalty else ""
    return [
        Step(
            say("Weigh the errors by each column"),
            f"Xᵀe = −{count}∇{misfit}" + ("" if batch.w is None else ",   e ← we"),
            "\n".join(_cut(pulls, len(batch.pull))),
        ),
        Step(
            say("The gradient: the slope of J along each θ"),
            f"∂J/∂θ = −Xᵀe / {count}{pull}",
            "\n".join(_cut(each, len(slopes))),
        ),
        _step(moment, batch, count),
    ]


def _step(moment: Moment, batch: _Batch, count: str) -> Step:
    """The step, in the optimizer's formulas. `count` is the symbol for the number of rows."""
    rule, penalty = moment.run.plan.rule, moment.run.bowl.penalty
    optimizer, gradient = rule.optimizer_after(moment.epoch), batch.gradient
    formulas, constants, parts, title = optimizer.working(batch.state, gradient)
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
        _("θ"): moment.theta,
        **{in_course_formula(name.format(m=count)): values for name, values in parts.items()},
        _("new θ"): optimizer.update(batch.state, gradient).theta,
    }
    names = parameter_names(moment.run)
    rows = [
        (name, *(format_number(values[j]) for values in columns.values()))
        for j, name in enumerate(names[: SHOWN_TERMS + 1])
    ]
    if len(rows) < len(names):
        rows.append((_MORE,) * len(rows[0]))
    return Step(
        title or say("Take the step"),
        ",   ".join(formulas).format(m=count),
        f"{first}\n{given}".strip(),
        TextTable((_("term"), *columns), tuple(rows)),
    )


def _products(batch: _Batch, column: int) -> list[str]:
    pairs = zip(batch.X[:, column], batch.pulls, strict=True)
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
