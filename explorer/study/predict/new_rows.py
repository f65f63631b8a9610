"""The options under which a file to predict is read on the model's own scale."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from explorer.messages import Message, say
from explorer.study.predict.fields import Field, file_fields
from explorer.study.predict.reading import ColumnScale
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import ColumnSpec, Kind, Percent, ReadOptions, Way
from explorer.tables.table import Column, find_name

LARGEST_FRACTION = 1.5  # a share may pass 100%, but hardly a column of them

# New rows may come from another country, so their own cells come before these.
_LOCAL_WAYS = (Way.POINT, Way.COMMA, Way.DMY, Way.MDY)
_POINTS_NOTE = "Percentages in “{name}” were read as points"


def names_among(model: TrainedModel, names: Sequence[str]) -> dict[str, str]:
    """What a file with these columns calls each of the model's. It may still lack some."""

    def lacking(naming: Sequence[str]) -> int:
        return sum(find_name(names, name) is None for name in naming)

    likeliest = min(model.reading.namings(model.columns), key=lacking)
    return dict(zip(model.columns, likeliest, strict=True))


def for_new_rows(
    options: ReadOptions, model: TrainedModel, called: Mapping[str, str]
) -> ReadOptions:
    reading, usual = model.reading, {}
    for field in file_fields(model):
        scale = reading.columns.get(field.name, ColumnScale())
        scale = replace(scale, percent=scale.percent or _likely_percent(field, model))
        spec = ColumnSpec(field.kind, na_is_code="NA" in field.levels, **vars(scale))
        usual[called[field.name]] = spec
    return replace(
        options,
        missing=options.missing + reading.missing,
        zero=options.zero + tuple(mark for mark in reading.zero if mark not in options.missing),
        exact_text=options.exact_text or reading.exact_text,
        every_row=True,
        usual_decimal=reading.decimal,
        usual_date_order=reading.date_order,
        usual_columns=usual,
    )


def lasting_ways(model: TrainedModel, called: Mapping[str, str]) -> tuple[tuple[str, Way], ...]:
    lasting = ((name, way) for name, way in model.reading.ways if way not in _LOCAL_WAYS)
    return tuple((called.get(name, name), way) for name, way in lasting)


def _likely_percent(field: Field, model: TrainedModel) -> Percent:
    """For a model that was trained on bare numbers, or whose file has no scales but a note."""
    noted = any(note.startswith(_POINTS_NOTE.format(name=field.name)) for note in model.notes)
    return "points" if noted or max(-field.low, field.high) > LARGEST_FRACTION else "fraction"


def about_scale(model: TrainedModel, field: Field, column: Column) -> list[Message]:
    """Bare numbers cannot show their scale, so say where they seem to be on another."""
    name, scale = field.name, model.reading.columns.get(field.name, ColumnScale())
    if field.levels or column.kind is not Kind.NUMBER:
        return []
    size, trained = max(-column.low, column.high), max(-field.low, field.high)
    unsigned = column.spec.percent is None
    if unsigned and scale.percent == "points" and 0 < size <= LARGEST_FRACTION < trained:
        message = say(
            "“{name}” has no % signs and looks like fractions, but the model takes 12% as 12.",
            name=name,
        )
    elif unsigned and scale.percent == "fraction" and trained <= LARGEST_FRACTION < size:
        message = say(
            "“{name}” has no % signs and looks like points, but the model takes 12% as 0.12.",
            name=name,
        )
    elif scale.clock and "" in column.spec.factors:
        message = say("The model takes bare numbers in “{name}” as seconds.", name=name)
    else:
        return []
    return [message]
