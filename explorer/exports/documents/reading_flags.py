"""Reading options as the flags that set them."""

from explorer.declared import Form
from explorer.study.data.selection import Selection
from explorer.tables.note import KEPT_LINES, Offer
from explorer.tables.options import ALIGNED_SPACES, ReadOptions

SEPARATOR_NAMES = {"tab": "\t", "space": ALIGNED_SPACES}

_FLAGS = {"kinds": "type", "ways": "read", "keep_lines": "keep_line"}  # the rest are their fields


def reading_words(options: ReadOptions) -> list[str]:
    return [word for pair in unusual(options).items() for word in _flags(*pair)]


def unusual(options: ReadOptions) -> dict[str, object]:
    usual = vars(ReadOptions())
    return {name: value for name, value in vars(options).items() if value != usual[name]}


def reading_keyword(field: str) -> str:
    """In Python. The flag is the same, with - for _."""
    return _FLAGS.get(field, field)


def offer_words(offer: Offer) -> list[str]:
    """The flags that do what a note's button does. None where they would fill the screen."""
    words = reading_words(ReadOptions(**offer.reading))
    for name, value in offer.selection.items():
        if setting := Selection.declarations().get(name):  # default features follow the flags
            words += setting.form.flag_words(setting.flag, value)
    return words if len(words) <= KEPT_LINES + 1 else []


def _flags(name: str, value: object) -> list[str]:
    flag = "--" + reading_keyword(name).replace("_", "-")
    if name == "separator":
        value = next((word for word, mark in SEPARATOR_NAMES.items() if mark == value), value)
    if value is True:
        return [flag]
    items = (
        value.items() if isinstance(value, dict) else value if isinstance(value, tuple) else [value]
    )
    spelled = ("=".join(item) if isinstance(item, tuple) else item for item in items)
    return [word for item in spelled for word in Form().flag_words(flag, item)]
