"""How a number that is not one would look, had it reached a user."""

import re

from explorer.messages.numbers import UNDEFINED

_BY_PYTHON = r"(?i:\b(nan|inf|nat)\b)|<NA>|[=:(] ?None\b|\bnp\.|object at 0x|\{[a-z_]{3,}\}"
_BESIDE_WORDS = rf"(?<!R²)(?<!R² =)(?<!R²:) {UNDEFINED}|[^\s]{UNDEFINED}|{UNDEFINED}[^\s.,;]"


def not_a_number(text):
    """The product's own spelling is a dash, which may fill a cell or stand for an undefined R²."""
    return re.search(f"{_BY_PYTHON}|{_BESIDE_WORDS}", str(text))
