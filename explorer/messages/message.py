"""A message, and the error that carries one."""

import errno
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import cast

from explorer.messages.course import in_course_words
from explorer.messages.language import ENGLISH, catalogue, language
from explorer.messages.numbers import format_count, format_number

LISTED_ITEMS = 8
_ACCESS_DENIED, _SHARING_VIOLATION, _LOCK_VIOLATION = 5, 32, 33  # Windows' own error codes
_MADE_UP = re.compile(r"column (\d+)|\(blank\)")
_ENDS_WITH_COMMA_NUMBER = re.compile(r"\d,\d[\d.e−]*$")


@dataclass(frozen=True)
class Message:
    """An English template and its values. `str()` words it in the current language.

    Integers are worded as counts, floats to six figures, and tuples as a short list.
    """

    template: str
    values: Mapping[str, object] = field(default_factory=dict)
    plural: str | None = None

    def __str__(self) -> str:
        return self.worded(language())

    @property
    def english(self) -> str:
        return self.worded(ENGLISH)

    def worded(self, code: str) -> str:
        if self.plural is None:
            template = catalogue(code).gettext(self.template)
        else:
            count = cast(int, self.values["count"])
            template = catalogue(code).ngettext(self.template, self.plural, count)
        words = {key: _word(item, code) for key, item in self.values.items()}
        return in_course_words(template).format_map(words).replace("….", "…")


def say(template: str, /, **values: object) -> Message:
    return Message(template, values)


def _(text: str, /, **values: object) -> str:
    """Translate now. Text that is kept for later uses `say`."""
    if values:
        return str(Message(text, values))
    return in_course_words(catalogue(language()).gettext(text))


def say_count(singular: str, plural: str, count: int, /, **values: object) -> Message:
    """A message whose wording depends on `{count}`."""
    return Message(singular, {"count": int(count), **values}, plural)


def joined(first: Message, second: Message) -> Message:
    """Two sentences, one after the other."""
    return Message("{first} {second}", {"first": first, "second": second})


def listed(*items: object) -> Message:
    return Message("{items}", {"items": items})


def shown_name(name: str) -> str:
    """A name as it is shown. Those that the app makes up are stored in English, and translated."""
    return _word(name, language())


def _word(value: object, code: str) -> str:
    if isinstance(value, Message):
        return value.worded(code)
    if isinstance(value, Integral):
        return format_count(int(value), code)
    if isinstance(value, float):
        return format_number(value, code=code)
    if isinstance(value, tuple):
        return _list(value, code)
    if code != ENGLISH and (made_up := _MADE_UP.fullmatch(str(value))):
        name = say("column {number}", number=made_up[1]) if made_up[1] else say("(blank)")
        return name.worded(code)
    return str(value)


def _list(items: tuple[object, ...], code: str) -> str:
    """Word a list so that no number's comma reads as the list's: by “;” if need be."""
    words = [str(v) if isinstance(v, Integral) else _word(v, code) for v in items[:LISTED_ITEMS]]
    between = "; " if any(map(_ENDS_WITH_COMMA_NUMBER.search, words)) else ", "
    return between.join([*words, "…"] if len(items) > LISTED_ITEMS else words)


class UserError(ValueError):
    """Input that we refuse. The message names the cause and, where there is one, the remedy."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


_FILE_CAUSES = {
    errno.ENOENT: say("there is no such file or folder"),
    errno.ENOTDIR: say("there is no such file or folder"),
    errno.EISDIR: say("it is a folder"),
    errno.EACCES: say("permission was denied"),
    errno.EPERM: say("permission was denied"),
    errno.EROFS: say("the disk is read-only"),
    errno.ENOSPC: say("the disk is full"),
    errno.EFBIG: say("the disk has no room for a file this large"),
}


def file_error(path: os.PathLike[str] | str, error: OSError, *, writing: bool = False) -> UserError:
    cause = _FILE_CAUSES.get(error.errno or 0, error.strerror or str(error))
    if sys.platform == "win32" and error.errno == errno.EACCES:
        cause = _denial_on_windows(Path(path), getattr(error, "winerror", None), writing) or cause
    if writing:
        return UserError(say("Could not write {path}: {cause}.", path=path, cause=cause))
    return UserError(say("Could not read {path}: {cause}.", path=path, cause=cause))


def _denial_on_windows(path: Path, code: int | None, writing: bool) -> Message | None:
    """The real cause of Windows' “permission denied”: a folder, or a file that is held open."""
    if not os.access(path, os.F_OK):
        return None
    if path.is_dir():
        return _FILE_CAUSES[errno.EISDIR]
    # A rename over an open file is denied, though the file itself may be written.
    not_replaced = code == _ACCESS_DENIED and writing and os.access(path, os.W_OK)
    if not_replaced or code in (_SHARING_VIOLATION, _LOCK_VIOLATION):
        return say("it is open in another program, such as Excel. Close it there and try again")
    if not writing:  # open() does not say which
        return say("it is open in another program, such as Excel, or permission was denied")
    return None
