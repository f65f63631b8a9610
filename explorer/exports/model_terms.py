"""Each kind of term to its record in a model file, and back."""

from explorer.exports.model_v1 import Term as Record
from explorer.study.data.selection import MAX_DEGREE
from explorer.study.data.terms import Date, Level, Number, Power, Term

_POWERS = range(1, MAX_DEGREE + 1)


def record_of(term: Term) -> Record:
    match term:
        case Date(column):
            return Record(term.name, column, "date", 1)
        case Number(column):
            return Record(term.name, column, "number", 1)
        case Power(Number() as base, exponent):
            return Record(term.name, base.column, record_of(base).kind, exponent)
        case Level(column, level, baseline):
            return Record(term.name, column, "category", None, level, baseline)
    raise NotImplementedError(f"the model file has no record for {term!r}")


def term_of(record: Record) -> Term | None:
    """None for a record that describes no term."""
    match record:
        case Record(kind="category", power=None, level=str(level), baseline=str(baseline)):
            return Level(record.column, level, baseline)
        case Record(kind="number" | "date", power=int(power), level=None) if power in _POWERS:
            plain = Date(record.column) if record.kind == "date" else Number(record.column)
            return plain if power == 1 else Power(plain, power)
    return None
