"""A standalone numpy script. The user's text enters it only as Python literals."""

from operator import attrgetter

from explorer.exports.documents.script_reading import script_reading
from explorer.exports.documents.templates import render
from explorer.progress import Progress, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms import DATE_PARTS, Input, Level, Notation, written
from explorer.study.data.terms.expression import Expression
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import Kind


def model_script(model: TrainedModel, dataset: Dataset, progress: Progress = unwatched) -> str:
    design = model.design
    # The script knows every category by its name, a coded number too.
    levels: dict[Expression, str] = {
        term.expression: Level.IS.python.format(_column(term.column), repr(term.level))
        for term in model.terms
        if isinstance(term, Level)
    }
    python = Notation(attrgetter("python"), lambda read: _column(read.column), repr, ready=levels)
    numbers = zip(model.scaling.offset, model.scaling.scale, model.theta[1:], strict=True)
    return render(
        "script.py.jinja",
        html=False,
        model=model,
        notes=[*map(str, dataset.notes)],
        namings=[*map(list, model.reading.namings(model.columns))],
        categories={column: list(known) for column, known in design.levels.items()},
        coded=[
            r.column for r in design.inputs if r.kind is Kind.NUMBER and r.column in design.levels
        ],
        dates=[read.column for read in design.inputs if read.kind is Kind.DATE],
        fills={column: (fill.gap, fill.unseen) for column, fill in design.fills.items()},
        seasons=[
            (written(DATE_PARTS[part].operator(Input(column, Kind.DATE)), python), sorted(known))
            for (column, part), known in design.seasons.items()
            if column not in design.fills
        ],
        terms=[
            (written(term.expression, python), *values)
            for term, values in zip(model.terms, numbers, strict=True)
        ],
        own_units=design.transform.undo.python.format("h") if design.transform else "h",
        reading=script_reading(dataset.table, design.columns, progress),
    )


def _column(name: str) -> str:
    return f"x[{name!r}]"
