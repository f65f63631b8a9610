"""Words as one line for this system's terminal."""

import re
import shlex
import sys
from collections.abc import Iterable

_NEEDS_NO_QUOTES = re.compile(r"[\w./:\\=+-]+")
_SLASHES_BEFORE_A_QUOTE = re.compile(r'\\+(?="|\Z)')
_VARIABLE = re.compile(r"%(\w)(?=[\w()]*(?::[^%]*)?%)")


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, words))


def _for_windows(word: str) -> str:
    """subprocess.list2cmdline quotes for the program alone, and leaves > and & to the shell."""
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    doubled = _SLASHES_BEFORE_A_QUOTE.sub(lambda slashes: slashes[0] * 2, word)
    # The Command Prompt expands %NAME% even in quotes, but knows no variable called "N"AME.
    return '"' + _VARIABLE.sub(r'%"\1"', doubled.replace('"', '""')) + '"'
