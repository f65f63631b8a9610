"""The menu bar."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from string import ascii_uppercase, digits

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.gui.controls.dialogs import ask_open
from explorer.gui.controls.widgets import literal, tooltip
from explorer.gui.preferences import Preferences
from explorer.gui.shell.lessons import OWN_TABLE, take
from explorer.gui.shell.manual import Manual
from explorer.gui.shell.welcome import AboutDialog
from explorer.gui.view import Driver
from explorer.messages import LANGUAGES, _
from explorer.messages.course import COURSERA, CS229, course, set_course
from explorer.session import commands
from explorer.session.files.autosave import kept_folder, kept_studies, kept_title
from explorer.session.files.opening import open_file, open_sample
from explorer.session.session import Session
from explorer.study.data.samples import SAMPLES
from explorer.study.lessons import LESSONS

_KEPT_LISTED = 10
_Role = QAction.MenuRole  # where macOS puts an entry


def samples_menu(parent: QWidget, session: Session) -> QMenu:
    menu = QMenu(_("Samples"), parent)
    menu.setToolTipsVisible(True)
    for sample in SAMPLES:
        action = _add(menu, str(sample.title), partial(open_sample, session, sample))
        action.setToolTip(tooltip(sample.credit))
    return menu


def menu_bar(window: QWidget, driver: Driver, restyle: Callable[[], None]) -> QMenuBar:
    bar, session, actions, fill = QMenuBar(), driver.session, driver.commands, driver.commands.fill
    file = bar.addMenu(_("&File"))
    file.addAction(actions["open"])
    recent = file.addMenu(_("Open recent"))
    kept = file.addMenu(_("Continue a study"))
    file.aboutToShow.connect(lambda: _list(recent, Preferences().recent, _with_folder, session))
    file.aboutToShow.connect(lambda: _list_kept(kept, session))
    fill(file, ["paste", "blank", "blank_classes"], ["reload", "swap"], ["reading", "save"], [])
    _add(file, _("Quit"), window.close, _Role.QuitRole).setShortcut("Ctrl+Q")
    fill(bar.addMenu(_("E&dit")), ["undo", "redo"], commands.EXCLUSIONS, ["sliders", "points"])
    transport = ["train", "step", "step_update", "stop"], ["back", "forward"]
    fill(bar.addMenu(_("&Train")), *transport, commands.COMPARISONS, ["runs", *commands.RUN_EDITS])
    export = bar.addMenu(_("&Export"))
    fill(export, ["export", "export_report", "predict"], ["export_picture", "export_animation"], [])
    fill(export.addMenu(_("Other files")), commands.EXPORTS)
    fill(export.addMenu(_("Copy")), commands.COPIES)
    view = bar.addMenu(_("&View"))
    fill(view, commands.WORKSPACES, ["present"], [])
    system = {"": _("As the system")}
    themes = system | {"light": _("Light"), "dark": _("Dark")}
    _choices(view.addMenu(_("Theme")), "theme", themes, restyle)
    sizes = {"": _("Normal"), "large": _("Large, for a projector")}
    _choices(view.addMenu(_("Text size")), "text", sizes, restyle)
    _choices(view.addMenu(_("Language")), "language", system | LANGUAGES, restyle)

    _fill_learn(learn := bar.addMenu(_("&Learn")), session)
    fill(learn, [], ["homework", "handout"])

    def follow_course() -> None:
        set_course(Preferences().text("course"))
        if session.study and isinstance(session.study.document.settings.start, str):
            session.study.set("start", course().start)
        restyle()

    courses = {
        CS229: _("The CS229 notes, from a random start") + ": θ, e = y − h",
        COURSERA: _("The Coursera course, from zeros") + ": w, b, e = h − y",
    }
    _choices(learn.addMenu(_("Follow the conventions of")), "course", courses, follow_course)
    helps = bar.addMenu(_("&Help"))
    _add(helps, _("Manual"), lambda: Manual().show()).setShortcut("F1")
    _add(helps, _("About Descent Explorer"), lambda: AboutDialog().show(), _Role.AboutRole)
    return bar


def _fill_learn(menu: QMenu, session: Session) -> None:
    keys = zip(digits[1:] + ascii_uppercase, LESSONS, strict=False)
    entries = {
        each.name: _add(menu, f"&{key}  {each.title}", partial(take, session, each))
        for key, each in keys
    }
    menu.addSeparator()
    menu.addAction(own := QAction(_("Use my &table"), menu, checkable=True))
    own.triggered.connect(lambda on: Preferences().set(OWN_TABLE, "on" if on else ""))
    own.setChecked(bool(Preferences().text(OWN_TABLE)))

    def show_progress() -> None:
        own.setEnabled(session.study is not None)
        for name, entry in entries.items():
            if Preferences().text(f"lessons/{name}"):
                entry.setText(entry.text().removesuffix("  ✔") + "  ✔")

    menu.aboutToShow.connect(show_progress)


def _add(menu: QMenu, text: str, act: Callable[[], object], role: _Role = _Role.NoRole) -> QAction:
    action = menu.addAction(text)
    action.setMenuRole(role)
    action.triggered.connect(lambda: act())
    return action


def _list(menu: QMenu, paths: list[Path], title: Callable[[Path], str], session: Session) -> None:
    menu.clear()
    for path in paths:
        _add(menu, literal(title(path)), partial(open_file, session, path))
    menu.setEnabled(bool(paths))


def _list_kept(menu: QMenu, session: Session) -> None:
    """List the latest kept studies. The file dialog can open, or delete, any of them."""

    def browse() -> None:
        if path := ask_open(_("Continue a study"), _("Study"), f"*{STUDY_SUFFIX}", kept_folder()):
            open_file(session, path)

    _list(menu, kept_studies()[:_KEPT_LISTED], kept_title, session)
    menu.addSeparator()
    _add(menu, _("All kept studies…"), browse)


def _with_folder(path: Path) -> str:
    return f"{path.name}  ({path.parent})"


def _choices(menu: QMenu, key: str, titles: Mapping[str, str], restyle: Callable[[], None]) -> None:
    def choose(value: str) -> None:
        Preferences().set(key, value)
        restyle()

    group, chosen = QActionGroup(menu), Preferences().text(key)
    for value, title in titles.items():
        action = group.addAction(_add(menu, title, partial(choose, value)))
        action.setCheckable(True)
        action.setChecked(value == chosen)
