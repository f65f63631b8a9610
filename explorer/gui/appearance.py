"""Puts the preferred language, theme and text size into force."""

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from explorer.gui import theme
from explorer.gui.preferences import Preferences
from explorer.messages.language import LANGUAGES, set_language, system_language


def apply_preferences(presenting: bool = False) -> None:
    app, preferences = QApplication.instance(), Preferences()
    if not isinstance(app, QApplication):
        raise RuntimeError("There is no application yet")
    code = preferences.text("language")
    code = code if code in LANGUAGES else system_language()
    set_language(code)
    QLocale.setDefault(QLocale(code))
    translator = app.findChild(QTranslator) or QTranslator(app)  # for Qt's own dialogs
    app.removeTranslator(translator)
    if translator.load(
        f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    ):
        app.installTranslator(translator)
    theme.apply(app, preferences.text("theme"), preferences.text("text") == "large", presenting)
