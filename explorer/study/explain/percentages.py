"""A logged target's coefficients, read as percentages."""

import math

from explorer.messages import Message, format_number, say
from explorer.study.data.terms import LOG, Date, Design, Level, Number, Season, Transformed

_LARGEST_EXPONENT = 700


def percentage(design: Design, index: int, coefficient: float) -> Message | None:
    """How the target changes with this term. None where the term cannot change alone."""
    term = design.terms[index]
    if design.transform is not LOG or term in design.compounded:
        return None
    match term:
        case Transformed(transform=LOG.name):
            return say("{change} per +1%", change=percent_change(coefficient * math.log(1.01)))
        case Date():
            return say("{change} a year", change=percent_change(coefficient * 365.25))
        case Number():
            return say("{change} per unit", change=percent_change(coefficient))
        case Level() | Season():
            change = percent_change(coefficient)
            return say("{change} against {baseline}", change=change, baseline=term.baseline_name)
    return None


def percent_change(logarithm: float) -> str:
    """The change that adds this much to a logarithm."""
    change = 100 * math.expm1(min(logarithm, _LARGEST_EXPONENT))
    return f"{'+' * (change > 0)}{format_number(change, 3)}%"
