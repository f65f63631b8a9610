"""The menu bar and the toolbar."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from string import ascii_uppercase, digits

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton, QWidget

from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.dialogs import ask_open
from explorer.gui.controls.fields import Choice
from explorer.gui.menus import drop_down
from explorer.gui.preferences import Preferences
from explorer.gui.shell.teaching import OWN_TABLE, take
from explorer.gui.shell.welcome import AboutDialog, Manual
from explorer.gui.view import Driver
from explorer.messages import LANGUAGES, _
from explorer.messages.course import COURSERA, CS229, course, set_course
from explorer.session import commands
from explorer.session.commands import WORKSPACES
from explorer.session.core.autosave import kept_folder, kept_studies, kept_title
from explorer.session.files.opening import open_file, open_sample
from explorer.session.session import Session
from explorer.study.data.samples import SAMPLES
from explorer.study.lessons import LESSONS
from explorer.study.pace import SPEEDS

_KEPT_LISTED = 10
_Role = QAction.MenuRole  # where macOS puts an entry
_Style = Qt.ToolButtonStyle


def samples_menu(parent: QWidget, session: Session) -> QMenu:
    menu = QMenu(_("Samples"), parent)
    menu.setToolTipsVisible(True)
    for sample in SAMPLES:
        action = _add(menu, str(sample.title), partial(open_sample, session, sample))
        action.setToolTip(ui.tooltip(sample.credit))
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
        _add(menu, ui.literal(title(path)), partial(open_file, session, path))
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


class Toolbar(QToolBar):
    def __init__(self, driver: Driver) -> None:
        super().__init__(_("Toolbar"))
        session = self._session = driver.session
        actions = driver.commands
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._add(actions["open"])
        samples = self._add(QAction(theme.icon("flask-outline"), _("Samples"), self))
        drop_down(samples, samples_menu(self, driver.session))
        self._add(actions["undo"], _Style.ToolButtonIconOnly)
        self._add(actions["redo"], _Style.ToolButtonIconOnly)
        self._add_space()
        tabs = (ui.action_button(actions[name], _Style.ToolButtonTextOnly) for name in WORKSPACES)
        self.addWidget(ui.tray(*(ui.with_role(tab, "segment") for tab in tabs)))
        self._add_space()
        train = ui.with_role(self._add(actions["train"]), "primary")
        widest = max(map(self.fontMetrics().horizontalAdvance, (_("Pause"), _("Resume"))))
        train.setMinimumWidth(widest + 58)
        self._add(actions["step"])
        self._add(actions["step_update"], _Style.ToolButtonIconOnly)
        self._add(actions["stop"], _Style.ToolButtonIconOnly)
        tip = _("How fast a run plays. The result is the same at any speed.")
        titles = {name: title for name, (title, _seconds) in SPEEDS.items()}
        self.speed = Choice(_("Speed"), tip, lambda to: session.current.look(speed=to), titles)
        for index in range(self.speed.count()):
            self.speed.setItemIcon(index, theme.icon("speedometer", "muted"))
        self.speed.choose("normal")
        self.addWidget(self.speed.snug())
        self.addSeparator()
        self._add(actions["export"])
        driver.changed.connect(self._sync)
        self._sync()

    def _add(self, action: QAction, style: _Style = _Style.ToolButtonTextBesideIcon) -> QToolButton:
        self.addWidget(made := ui.action_button(action, style))
        return made

    def _add_space(self) -> None:
        self.addWidget(space := QWidget())
        space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def _sync(self) -> None:
        study = self._session.study
        self.speed.setEnabled(study is not None)
        if study:
            self.speed.choose(study.view.speed)
