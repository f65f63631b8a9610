"""A setting is declared once. Its check, flag, field in the window and key in files follow."""

from explorer.declared.declaration import Declared, Setting, setting
from explorer.declared.forms import AUTO, Auto, Form, Number, OneOf, Switch

__all__ = ["AUTO", "Auto", "Declared", "Form", "Number", "OneOf", "Setting", "Switch", "setting"]
