"""One update, formula by formula, with the user's own numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message, _, format_number, say
from explorer.messages.course import course, in_course_formula
from explorer.model.optimizers.base import State
from explorer.model.scaling import RAW, SCALINGS
from explorer.study.data.terms.design import symbol
from explorer.study.explain.coefficients import TextTable, parameter_names
from explorer.study.run import Moment, Need

_SHOWN_ROWS = 6
_SHOWN_TERMS = 4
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
    count: str  # the symbol for its size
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


def steps(moment: Moment) -> list[Step]:
    """The update that leads on from this moment."""
    with np.errstate(over="ignore", invalid="ignore"):
        batch = _batch(moment)
        stages = _scaling, _design, _errors, _total, _cost, _pull, _gradient, _step
        worked = [stage(moment, batch) for stage in stages]
    return [replace(step, formula=in_course_formula(step.formula)) for step in worked]


def _batch(moment: Moment) -> _Batch:
    run, rule, theta = moment.run, moment.run.plan.rule, moment.theta
    cost = rule.objective
    if rule.updates_per_epoch == 1:
        size, state = rule.batch_size, moment.position.state
        rows, misfit = np.arange(min(size, _SHOWN_ROWS)), moment.misfit
        gradient = cost.value_and_gradient(theta)[1]
    else:
        first = moment.update * rule.batch_size
        rows = moment.updates.rows[first : first + rule.batch_size]
        size, state = len(rows), moment.updates.states[moment.update]
        X, y, w = cost.scaled_rows(rows)
        misfit = float(np.mean(cost.loss.value(y, X @ theta) * (1.0 if w is None else w)))
        gradient = cost.gradient_on(X, y, w, theta)
    rows = rows[:_SHOWN_ROWS]
    (X, y, w), raw = cost.scaled_rows(rows), rule.rows.take(rows)[0]
    lines = run.dataset.table.lines[run.dataset.train.rows.in_table(rows)]
    slope = gradient - cost.penalty.gradient(theta) if cost.penalty else gradient
    pull = -course().sign * size * slope
    h = cost.loss.predict(X @ theta)
    count = "m" if rule.updates_per_epoch == 1 else "b"
    return _Batch(size, count, lines, raw, X, y, h, w, size * misfit, pull, gradient, state)


def _scaling(moment: Moment, batch: _Batch) -> Step:
    scaling, terms = moment.run.bowl.scaling, moment.run.dataset.terms
    formula = str(SCALINGS[scaling.method].formula)
    if scaling.method == RAW:
        return Step(say("The features are used as they are"), formula)
    if scaling.constant is not None and 0 in scaling.constant:
        formula = _("x′ = x / scale, with no shift, as there is no intercept")
    lines = [
        f"{term.label}: ({format_number(batch.raw[0, j])} − {_bracketed(scaling.offset[j])})"
        f" / {format_number(scaling.scale[j])} = {format_number(batch.X[0, j + 1])}"
        for j, term in enumerate(terms[:_SHOWN_TERMS])
    ]
    title = say("Normalize each feature, as for line {line}", line=str(batch.lines[0]))
    return Step(title, formula, "\n".join(_cut(lines, len(terms))))


def _design(moment: Moment, batch: _Batch) -> Step:
    terms = moment.run.dataset.terms
    names = _cut([term.label for term in terms[:_SHOWN_TERMS]], len(terms))
    cells = [_cut([*map(format_number, row[: _SHOWN_TERMS + 1])], len(row)) for row in batch.X]
    if not moment.run.bowl.free[0]:
        grid = _by_line(batch, ["0", *names], cells)
        return Step(say("With no intercept, zeros keep θ₀ at 0"), "X = [0  x′]", grid=grid)
    grid = _by_line(batch, [_("ones"), *names], cells)
    return Step(say("Put a column of ones first, for the bias θ₀"), "X = [1  x′]", grid=grid)


def _errors(moment: Moment, batch: _Batch) -> Step:
    theta, loss = moment.theta, moment.run.bowl.cost.loss
    products = _products(batch.X[0], theta[: _SHOWN_TERMS + 1])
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
    formula, working = f"h = {h.format('Xθ')},   e = y − h", f"h₁ = {first} = {cells[0][1]}"
    grid = _by_line(batch, [*columns], cells)
    return Step(say("Predict, and take the errors"), formula, working, grid)


def _total(moment: Moment, batch: _Batch) -> Step:
    loss, w, rows = moment.run.bowl.cost.loss, "" if batch.w is None else "w", batch.size
    times, title = 1, say("Add up the losses (rows: {rows})", rows=rows)
    formula = f"Σ {w}ℓ,   ℓ = {loss.formula},   z = Xθ"
    if moment.run.has(Need.SQUARED_ERROR):
        times, title = 2, say("Add up the squared errors (rows: {rows})", rows=rows)
        formula = f"eᵀ{w.upper()}e = Σ {w}e²"
    values = times * loss.value(batch.y, batch.X @ moment.theta)
    each = _cut([*map(format_number, values if batch.w is None else batch.w * values)], rows)
    return Step(title, formula, f"{' + '.join(each)} = {format_number(times * batch.loss)}")


def _cost(moment: Moment, batch: _Batch) -> Step:
    m, penalty = moment.run.dataset.train.count, moment.run.bowl.penalty
    w, squared = "" if batch.w is None else "w", moment.run.has(Need.SQUARED_ERROR)
    total, half = (f"eᵀ{w.upper()}e", " / 2") if squared else (f"Σ {w}ℓ", "")
    whole = format_number((2 if squared else 1) * m * moment.misfit)
    formula, working = f"J = {total} / m", f"{whole} / {m}"
    if penalty:
        lam, size = penalty.weight * m, penalty.size(moment.theta[1:]).item()
        formula = f"J = ({total}{half} + λP) / m,   P = {penalty.formula},   j ≥ 1"
        working = f"({whole}{half} + {format_number(lam)} × {format_number(size)}) / {m}"
    elif squared:
        formula, working = f"J = {total} / 2m", f"{whole} / (2 × {m})"
    if w:
        formula += ",   " + _("w and λ are divided by the mean weight")
    title = say("The cost, over all m = {rows} training rows", rows=m)
    return Step(title, formula, f"{working} = {format_number(moment.cost)}")


def _pull(moment: Moment, batch: _Batch) -> Step:
    misfit = "(J − λP / m)" if moment.run.has(Need.SHRINKAGE) else "J"
    formula = f"Xᵀe = −{batch.count}∇{misfit}" + ("" if batch.w is None else ",   e ← we")
    errors, lines = batch.e if batch.w is None else batch.w * batch.e, []
    for j, pull in enumerate(batch.pull[: _SHOWN_TERMS + 1]):
        products = _cut(_products(batch.X[:, j], errors), batch.size)
        lines.append(f"{symbol(j)}: {' + '.join(products)} = {format_number(pull)}")
    working = "\n".join(_cut(lines, len(batch.pull)))
    return Step(say("Weigh the errors by each column"), formula, working)


def _gradient(moment: Moment, batch: _Batch) -> Step:
    slopes, formula = batch.gradient, f"∂J/∂θ = −Xᵀe / {batch.count}"
    if penalty := moment.run.bowl.penalty:
        slopes = slopes + penalty.kink_slopes(moment.theta)
        formula += f" + {penalty.gradient_formula or '(λ / m) ∇P'},   j ≥ 1"
    shown = enumerate(slopes[: _SHOWN_TERMS + 1])
    lines = _cut([f"∂J/∂{symbol(j)} = {format_number(slope)}" for j, slope in shown], len(slopes))
    return Step(say("The gradient: the slope of J along each θ"), formula, "\n".join(lines))


def _step(moment: Moment, batch: _Batch) -> Step:
    """The step, in the optimizer's formulas."""
    rule, penalty, count = moment.run.plan.rule, moment.run.bowl.penalty, batch.count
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
        for j, name in enumerate(names[: _SHOWN_TERMS + 1])
    ]
    if len(rows) < len(names):
        rows.append((_MORE,) * len(rows[0]))
    grid = TextTable((_("term"), *columns), tuple(rows))
    formula = ",   ".join(formulas).format(m=count)
    return Step(title or say("Take the step"), formula, f"{first}\n{given}".strip(), grid)


def _products(left: Floats, right: Floats) -> list[str]:
    return [f"{_bracketed(a)}×{_bracketed(b)}" for a, b in zip(left, right, strict=False)]


def _by_line(batch: _Batch, header: Sequence[str], cells: Sequence[Sequence[str]]) -> TextTable:
    rows = [(str(line), *row) for line, row in zip(batch.lines, cells, strict=True)]
    if len(rows) < batch.size:
        rows.append((_MORE,) * len(rows[0]))
    return TextTable((_("line"), *header), tuple(rows))


def _cut(items: list[str], total: int) -> list[str]:
    return items if len(items) >= total else [*items, _MORE]


def _bracketed(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)
