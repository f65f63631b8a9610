"""A feature becomes one or more terms, and each term gets a θ."""

from explorer.study.data.terms.design import MAX_TERMS, Design, TermRows, symbol
from explorer.study.data.terms.expression import Input, Notation, in_words, written
from explorer.study.data.terms.kinds import Date, Level, Number, Power, Term

__all__ = [
    "MAX_TERMS",
    "Date",
    "Design",
    "Input",
    "Level",
    "Notation",
    "Number",
    "Power",
    "Term",
    "TermRows",
    "in_words",
    "symbol",
    "written",
]
