"""A standalone numpy script. The user's text enters it only as Python literals."""

from operator import attrgetter

from explorer.exports.documents.templates import render
from explorer.model.optimizers.plain import Plain
from explorer.model.plan import Plan
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.expression import Expression, Input, Notation, written
from explorer.study.data.terms.kinds import Level
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import NO_HEADER, Kind
from explorer.tables.table import fold

_TO_ISO = {"dmy": r"\3-\2-\1", "mdy": r"\3-\1-\2"}


def model_script(model: TrainedModel, dataset: Dataset, plan: Plan | None = None) -> str:
    """A model's script. The `plan` of a plain, unweighted batch run adds its training loop."""
    design, rule = model.design, plan and plan.rule
    plain = rule and rule.optimizer is Plain and not (rule.momentum or rule.decay)
    unweighted = dataset.train.rows.weights(slice(1)) is None
    # The script knows every category by its name, a coded number too.
    levels: dict[Expression, str] = {
        term.expression: Level.IS.python.format(_column(term.column), repr(term.level))
        for term in model.terms
        if isinstance(term, Level)
    }
    python = Notation(attrgetter("python"), lambda read: _column(read.column), repr, ready=levels)
    column = dataset.table.column
    numbers = zip(model.scaling.offset, model.scaling.scale, model.theta[1:], strict=True)
    return render(
        "script.py.jinja",
        model=model,
        plan=plan if plain and unweighted and model.training.method == "batch" else None,
        notes=[*map(str, dataset.notes)],
        namings=[*map(list, model.reading.namings(model.columns))],
        categories={name: list(known) for name, known in design.levels.items()},
        coded=[name for name in design.levels if column(name).kind is Kind.NUMBER],
        formulas=[(new.name, written(new.tree, python)) for new in model.new],
        sources={source.name: source.kind is Kind.TEXT for source in model.sources},
        na_is_code=[source.name for source in model.sources if "NA" in source.levels],
        rare={name: [*map(fold, column(name).levels)] for name, _ in model.shape.pool},
        lowest={c.name: c.low for c in map(column, model.columns) if c.kind is Kind.NUMBER},
        dates=[n for n in (*model.columns, *model.formulas) if column(n).kind is Kind.DATE],
        fills={name: (fill.gap, fill.unseen) for name, fill in design.fills.items()},
        seasons=[
            (written(DATE_PARTS[part].operator(Input(name, Kind.DATE)), python), sorted(known))
            for (name, part), known in design.seasons.items()
            if name not in design.fills
        ],
        terms=[
            (written(term.expression, python), *values)
            for term, values in zip(model.terms, numbers, strict=True)
        ],
        ties=[
            (" + ".join(f"{f!r} * X[{at}]" for at, f in enumerate(tie.factors) if f), tie)
            for tie in model.ties
        ],
        prediction=design.prediction_written("z", attrgetter("python"), _column),
        headerless=dataset.table.layout.header_row == NO_HEADER,
        **_marks(model),
    )


def _marks(model: TrainedModel) -> dict[str, object]:
    """What the training file's reading says of cells that look plain."""
    reading, scales = model.reading, model.reading.columns.items()
    orders = {reading.date_order, *(scale.order for _name, scale in scales if scale.order)}
    return {
        "decimal": reading.decimal,
        "date_order": _TO_ISO.get(orders.pop() or "") if len(orders) == 1 else None,
        "gaps": sorted({"", "na", "n/a", "nan", "null", "?", *map(fold, reading.missing)}),
        "codes": {name: [*scale.codes] for name, scale in scales if scale.codes},
        "zeros": [*map(fold, reading.zero)],
        "scaled": [name for name, scale in scales if scale.factors.get("", 1) != 1],
    }


def _column(name: str) -> str:
    return f"x[{name!r}]"
