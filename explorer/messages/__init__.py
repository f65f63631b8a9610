"""Notes, verdicts and errors as a cause plus values, put into words when shown."""

from explorer.messages.language import LANGUAGES, language, set_language
from explorer.messages.message import (
    Message,
    UserError,
    _,
    file_error,
    joined,
    listed,
    say,
    say_count,
    shown_name,
)
from explorer.messages.names import at_most, distinct_names, shortened
from explorer.messages.numbers import (
    format_count,
    format_number,
    format_typed,
    parse_count,
    parse_number,
)

__all__ = [
    "LANGUAGES",
    "Message",
    "UserError",
    "_",
    "at_most",
    "distinct_names",
    "file_error",
    "format_count",
    "format_number",
    "format_typed",
    "joined",
    "language",
    "listed",
    "parse_count",
    "parse_number",
    "say",
    "say_count",
    "set_language",
    "shortened",
    "shown_name",
]
