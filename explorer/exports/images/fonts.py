"""The fonts that have a picture's letters. Matplotlib's own has none for Chinese, for one."""

import unicodedata
from functools import cache

from explorer.messages import Message, say

_OWN = "DejaVu Sans"
_PLACEHOLDERS = "Last Resort"  # it has a box for every letter


def families_for(text: str) -> list[str]:
    """Matplotlib's own font, then those of the system that have letters which it lacks."""
    return _cover(text)[0]


def about_missing_letters(text: str) -> Message | None:
    missing = _cover(text)[1]
    if not missing:
        return None
    return say(
        "No font on this computer has the letters {letters}, so pictures show boxes for them.",
        letters=tuple(sorted(missing)),
    )


def _cover(text: str) -> tuple[list[str], set[str]]:
    from matplotlib.font_manager import fontManager

    printed = {letter for letter in text if unicodedata.category(letter)[0] not in "CZ"}
    families, missing = [_OWN], printed - _letters_of(_OWN)
    installed = sorted({font.name for font in fontManager.ttflist}) if missing else []
    # Sans first, to match the rest of the picture.
    for family in sorted(installed, key=lambda name: "Sans" not in name):
        if missing and not family.startswith(_PLACEHOLDERS) and missing & _letters_of(family):
            families.append(family)
            missing -= _letters_of(family)
    return families, missing


@cache
def _letters_of(family: str) -> frozenset[str]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    try:
        font = get_font(findfont(FontProperties(family=[family]), fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):  # removed since it was listed, or a bitmap font
        return frozenset()
    return frozenset(map(chr, font.get_charmap()))
