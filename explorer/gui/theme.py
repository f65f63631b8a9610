"""Light and dark looks, and the size of text."""

from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from explorer.study.charts.palette import DARK, LIGHT, Ink, Palette

_TEXT_PIXELS, _LARGE_TEXT_PIXELS = 13, 16
_PRESENTED_LINES = 45  # of text that a screen is tall, in presentation mode
_WEIGHT_A_PIXEL = 0.1  # of that text


@dataclass(frozen=True)
class Theme:
    plots: Palette
    colours: dict[str, str]
    weight: float = 1.0  # of the lines and points of plots

    def __getitem__(self, name: str) -> str:
        return self.colours[name]


def _picture(name: str) -> str:
    return Path(str(resources.files("explorer.assets") / "icons" / name)).as_posix()


def _theme(plots: Palette, **colours: str) -> Theme:
    inks = {"text": Ink.TEXT, "muted": Ink.MUTED, "card": Ink.PAPER, "grid": Ink.GRID}
    return Theme(plots, {name: plots.colour(ink) for name, ink in inks.items()} | colours)


_LIGHT = _theme(
    LIGHT,
    tick=_picture("tick-light.svg"),
    chevron=_picture("chevron-light.svg"),
    window="#f3f4f6",
    border="#d5d9df",
    disabled="#a0a6ae",
    hover="#e6e8ec",
    accent="#c2500a",
    on_accent="#ffffff",
    selection="#fde6d3",
    neutral="#46688c",
    neutral_tint="#ffffff",
    good="#0a7a5c",
    good_tint="#e3f4ec",
    warning="#8f6500",
    warning_tint="#fdf3d7",
    bad="#b3261e",
    bad_tint="#fce8e6",
)
_DARK = _theme(
    DARK,
    tick=_picture("tick-dark.svg"),
    chevron=_picture("chevron-dark.svg"),
    window="#181a1e",
    border="#3d424a",
    disabled="#666d77",
    hover="#30343b",
    accent="#ff9147",
    on_accent="#1f1206",
    selection="#553522",
    neutral="#8fb2d6",
    neutral_tint="#22252a",
    good="#4fd6ae",
    good_tint="#17352d",
    warning="#ecc652",
    warning_tint="#3a3118",
    bad="#ff8f87",
    bad_tint="#44211f",
)
_current = _LIGHT


def current() -> Theme:
    return _current


def icon(name: str, colour: str = "text") -> QIcon:
    made: QIcon = _icon_font().icon(
        f"mdi6.{name}", color=_current[colour], color_disabled=_current["disabled"]
    )
    return made


@cache
def _icon_font() -> qtawesome.IconicFont:
    """Load one icon font. `qtawesome.icon` would load all twelve.

    Given no folder, QtAwesome would install its fonts for the user on Windows.
    """
    fonts = Path(qtawesome.__file__).with_name("fonts")
    files = (next(fonts.glob(f"materialdesignicons6*.{kind}")).name for kind in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", *files, str(fonts)))


def app_icon() -> QIcon:
    return QIcon(_picture("uirapuru.svg"))


def apply(app: QApplication, scheme: str, large_text: bool, presenting: bool = False) -> None:
    """Style the app. `scheme` is "light", "dark", or anything else to follow the system."""
    global _current
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = {"light": _LIGHT, "dark": _DARK}.get(scheme, _DARK if system_is_dark else _LIGHT)
    size = _LARGE_TEXT_PIXELS if large_text else _TEXT_PIXELS
    if presenting:
        size = max(_LARGE_TEXT_PIXELS, app.primaryScreen().size().height() // _PRESENTED_LINES)
        _current = replace(_current, weight=_WEIGHT_A_PIXEL * size)
    font = app.font()
    font.setPixelSize(size)
    app.setFont(font)
    app.setPalette(_palette(_current))
    sizes = {"size": size, "small": size - 1, "large": size + 3, "huge": size * 2}
    sheet = (resources.files("explorer.gui") / "style.qss").read_text(encoding="utf-8")
    app.setStyleSheet(Template(sheet).substitute(_current.colours, **sizes))


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme["card"]), QColor(theme["window"]))
    texts = role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText
    names = dict.fromkeys(texts, "text") | {
        role.Base: "card",
        role.AlternateBase: "window",
        role.ToolTipBase: "card",
        role.PlaceholderText: "muted",
        role.Highlight: "selection",
        role.Accent: "accent",
        role.Link: "accent",
    }
    for each, name in names.items():
        palette.setColor(each, QColor(theme[name]))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme["disabled"]))
    return palette
