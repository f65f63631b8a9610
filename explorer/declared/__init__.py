"""A setting is declared once. Its check, flag, field in the window and key in files follow."""

from explorer.declared.declaration import Declared, Setting, setting
from explorer.declared.forms import (
    AUTO,
    Auto,
    ByColumn,
    Form,
    Groups,
    Number,
    OneOf,
    Several,
    Switch,
    Text,
)

__all__ = [
    "AUTO",
    "Auto",
    "ByColumn",
    "Declared",
    "Form",
    "Groups",
    "Number",
    "OneOf",
    "Setting",
    "Several",
    "Switch",
    "Text",
    "setting",
]
