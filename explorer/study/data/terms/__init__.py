"""A feature becomes one or more terms, and each term gets a θ."""

from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.categories import GAP, OTHER, Fill
from explorer.study.data.terms.design import MAX_TERMS, Design, Span, TermRows, symbol
from explorer.study.data.terms.expression import Input, Notation, in_words, written
from explorer.study.data.terms.kinds import (
    Code,
    Date,
    Level,
    Numeric,
    Power,
    Product,
    Season,
    Term,
    Transformed,
)
from explorer.study.data.terms.transforms import LOG, TRANSFORMS, Transform

__all__ = [
    "DATE_PARTS",
    "GAP",
    "LOG",
    "MAX_TERMS",
    "OTHER",
    "TRANSFORMS",
    "Code",
    "Date",
    "Design",
    "Fill",
    "Input",
    "Level",
    "Notation",
    "Numeric",
    "Power",
    "Product",
    "Season",
    "Span",
    "Term",
    "TermRows",
    "Transform",
    "Transformed",
    "in_words",
    "symbol",
    "written",
]
