"""The language in use, and its gettext catalogue."""

import gettext
import io
import locale
import os
from functools import cache
from importlib import resources

ENGLISH = "en"
# Each name is in its own language, so that a reader of that language finds it.
LANGUAGES = {ENGLISH: "English", "pt_BR": "Português (Brasil)"}

_current = ENGLISH


def language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code


def system_language() -> str:
    """The first of the user's languages that we speak, in gettext's order of variables."""
    wanted = next(
        filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))),
        locale.getlocale()[0] or ENGLISH,
    )
    spoken = {code[:2]: code for code in LANGUAGES}
    for name in wanted.split(":"):
        # Windows spells it out, as in Portuguese_Brazil.
        if code := spoken.get(locale.normalize(name.split("_")[0]).lower()[:2]):
            return code
    return ENGLISH


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    """A language's catalogue, compiled from its .po file on first use so that it is current."""
    if code == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (resources.files("explorer.assets") / "translations" / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
