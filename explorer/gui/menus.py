"""The menu bar."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from explorer.gui.commands import Commands
from explorer.gui.keeping import kept_studies, kept_title
from explorer.gui.opening import Opener
from explorer.gui.panels.about import AboutDialog
from explorer.gui.preferences import Preferences
from explorer.gui.widgets import literal, tooltip
from explorer.messages import LANGUAGES, _
from explorer.study.data.samples import SAMPLES
from explorer.study.lessons import LESSONS


def samples_menu(parent: QWidget, opener: Opener) -> QMenu:
    menu = QMenu(_("Samples"), parent)
    menu.setToolTipsVisible(True)
    for sample in SAMPLES:
        action = _add(menu, str(sample.title), partial(opener.open_sample, sample))
        action.setToolTip(tooltip(sample.credit))
    return menu


def menu_bar(
    window: QWidget, commands: Commands, opener: Opener, restyle: Callable[[], None]
) -> QMenuBar:
    bar = QMenuBar()
    file = bar.addMenu(_("&File"))
    file.addAction(commands.open)
    recent = file.addMenu(_("Open recent"))
    kept = file.addMenu(_("Continue a study"))
    file.aboutToShow.connect(lambda: _list(recent, Preferences().recent, _with_folder, opener))
    file.aboutToShow.connect(lambda: _list(kept, kept_studies(), kept_title, opener))
    file.addMenu(samples_menu(file, opener))
    _fill(file, [commands.paste], [commands.reading, commands.save], [])
    _add(file, _("Quit"), window.close).setShortcut("Ctrl+Q")

    _fill(
        bar.addMenu(_("&Train")),
        [commands.train, commands.step, commands.step_update, commands.stop],
        [commands.back, commands.forward],
        commands.comparisons,
    )
    _fill(bar.addMenu(_("&Export")), commands.exports, commands.copies)

    view = bar.addMenu(_("&View"))
    _fill(view, [commands.table], [])
    system = {"": _("As the system")}
    themes = system | {"light": _("Light"), "dark": _("Dark")}
    _choices(view.addMenu(_("Theme")), "theme", themes, restyle)
    sizes = {"": _("Normal"), "large": _("Large, for a projector")}
    _choices(view.addMenu(_("Text size")), "text", sizes, restyle)
    _choices(view.addMenu(_("Language")), "language", system | LANGUAGES, restyle)

    learn = bar.addMenu(_("&Learn"))
    for number, lesson in enumerate(LESSONS, start=1):
        _add(
            learn, f"&{number}  {lesson.title}", partial(opener.open_sample, lesson.sample, lesson)
        )
    _add(bar.addMenu(_("&Help")), _("About Descent Explorer"), lambda: AboutDialog().show())
    return bar


def _add(menu: QMenu, text: str, act: Callable[[], object]) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    return action


def _fill(menu: QMenu, first: list[QAction], *groups: list[QAction]) -> None:
    menu.addActions(first)
    for group in groups:
        menu.addSeparator()
        menu.addActions(group)


def _list(menu: QMenu, paths: list[Path], title: Callable[[Path], str], opener: Opener) -> None:
    menu.clear()
    for path in paths:
        _add(menu, literal(title(path)), partial(opener.open, path))
    menu.setEnabled(bool(paths))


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
