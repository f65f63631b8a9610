"""What a user should know about the rows and columns behind a fit."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from explorer.arrays import Flags, Ints
from explorer.messages import Message, say, say_count
from explorer.messages.message import LISTED_ITEMS
from explorer.model.compress import Compressed
from explorer.model.least_squares import LeastSquares
from explorer.study.data.selection import Selection
from explorer.study.data.terms import Design, Power, Term
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table


def lines_of(table: Table, rows: Ints) -> tuple[int, ...]:
    """As many as a message lists, and one more to earn its ellipsis."""
    return tuple(table.lines[rows[: LISTED_ITEMS + 1]].tolist())


def about_reading(table: Table, used: Sequence[Column], left_out: Flags) -> list[Message]:
    # A column of numbers that was read as text is no default, so its note matters even unused.
    noted = [column for column in table.columns if column.mixed or column in used]
    told = [*table.notes, *(note for column in noted for note in column.notes)]
    dropped = np.flatnonzero(left_out)
    if len(dropped):
        told.append(
            say_count(
                "{count} row was left out for a missing value in {columns}: line {lines}.",
                "{count} rows were left out for missing values in {columns}: lines {lines}.",
                len(dropped),
                columns=_gaps(used),
                lines=lines_of(table, dropped),
            )
        )
    told += [
        say("“{name}” is a date, counted in days since 1970-01-01.", name=column.name)
        for column in used
        if column.kind is Kind.DATE
    ]
    return told


def too_few_rows(count: int, used: Sequence[Column]) -> Message:
    if gaps := _gaps(used):
        return say_count(
            "A fit needs at least 2 rows, and {count} is complete. Values are missing in "
            "{columns}.",
            "A fit needs at least 2 rows, and {count} are complete. Values are missing in "
            "{columns}.",
            count,
            columns=gaps,
        )
    return say("A fit needs at least 2 rows, and this table has only one.")


def _gaps(used: Sequence[Column]) -> tuple[Message, ...]:
    worst_first = sorted((c for c in used if c.missing), key=lambda column: -column.missing)
    return tuple(say("“{name}” ({missing})", name=c.name, missing=c.missing) for c in worst_first)


def about_unseen(table: Table, rows: Ints) -> list[Message]:
    if not len(rows):
        return []
    return [
        say_count(
            "{count} held-out row is not scored, as no training row has its category: "
            "line {lines}.",
            "{count} held-out rows are not scored, as no training row has their category: "
            "lines {lines}.",
            len(rows),
            lines=lines_of(table, rows),
        )
    ]


def about_fit(
    selection: Selection, design: Design, data: Compressed, exact: LeastSquares
) -> list[Message]:
    terms = design.terms
    told = [
        say("The categories of “{name}” are measured against “{baseline}”.", name=n, baseline=b)
        for n, (b, *_others) in design.levels.items()
    ]
    with_terms = {*design.columns}
    constant = [term.name for term, varies in zip(terms, data.varies, strict=False) if not varies]
    constant += [name for name in selection.features if name not in with_terms]
    if constant:
        told.append(
            say_count(
                "{names} is constant, so it explains nothing and its coefficient is 0.",
                "{names} are constant, so they explain nothing and their coefficients are 0.",
                len(constant),
                names=_quoted(constant),
            )
        )
    if exact.rank + 1 >= data.count:
        told.append(
            say(
                "With {parameters} parameters and only {rows} rows, the model can pass through "
                "every row. That says nothing of how it predicts new ones.",
                parameters=len(terms) + 1,
                rows=data.count,
            )
        )
    elif exact.collinear.any():
        told.append(_about_collinear([*compress(terms, exact.collinear)], exact.idle.shape[1]))
    if not data.varies[-1]:
        told.append(
            say(
                "The target “{name}” is constant: it never changes, so R² is undefined.",
                name=selection.target,
            )
        )
    return told


def _about_collinear(terms: Sequence[Term], spare: int) -> Message:
    names = _quoted([term.name for term in terms])
    if any(isinstance(term, Power) for term in terms):
        return say(
            "{names} are collinear: at these values the powers cannot be told apart, so even the "
            "exact answer may miss the best curve of this degree. Lower the degree, or count from "
            "a nearer origin, such as years since 2000.",
            names=names,
        )
    return say_count(
        "{names} are collinear: they carry the same information. The predictions are "
        "sound, but their separate coefficients are arbitrary. Leave {count} out.",
        "{names} are collinear: they carry the same information. The predictions are "
        "sound, but their separate coefficients are arbitrary. {count} of them are redundant.",
        spare,
        names=names,
    )


def _quoted(names: Sequence[str]) -> tuple[Message, ...]:
    return tuple(say("“{name}”", name=name) for name in names)
