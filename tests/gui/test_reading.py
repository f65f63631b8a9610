"""The page that shows how a file was read, and its dialog."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton

from explorer.gui.data.reading import ReadingDialog, ReadingPage
from explorer.tables.options import Kind
from tests.session.test_reading import REPORT

NONE = Qt.KeyboardModifier.NoModifier


def opened(user, text):
    (user.folder / "t.csv").write_text(text)
    user.open(user.folder / "t.csv")


def keys(user, widget, *pressed):
    widget.setFocus()
    for key in pressed:
        user.qtbot.keyClick(widget, key, NONE)
        user.settle()


def test_the_keyboard_ends_the_table_and_changes_a_type(user):
    opened(user, REPORT)
    user.command("reading")
    page = user.find(ReadingPage)
    lines = page.lines.view.model()
    tags = [lines.headerData(row, Qt.Orientation.Vertical).split() for row in (0, 1, 2, 6)]
    assert tags == [["1", "skipped"], ["2", "header"], ["3"], ["7", "total?"]]
    assert page.result.rows.model().index(4, 1).data() == "11.375"  # the total, as written
    page.lines.view.setCurrentIndex(lines.index(3, 0))
    keys(user, page.lines.view, Qt.Key.Key_Down)
    assert page.result.rows.currentIndex().row() == 2
    user.click(page.lines.buttons[1])
    assert user.study.document.table.lines.tolist() == [3, 4, 5]
    keys(user, page.result.rows, Qt.Key.Key_Right, Qt.Key.Key_Return)
    menu = page.result.findChild(QMenu)
    next(action for action in menu.actions() if action.text() == "text").trigger()
    menu.close()
    user.settle()
    assert user.study.document.table.column("x").kind is Kind.TEXT
    user.command("undo")
    assert page.result.rows.model().index(0, 1).data() == "1.25"


def test_a_note_has_its_buttons(user):
    opened(user, REPORT)
    user.command("data")
    links = {link.text(): link for link in user.shown(QToolButton)}
    user.click(links["Show the lines"])
    assert user.find(ReadingPage).lines.view.currentIndex().row() + 1 == user.study.view.marks.line
    links = {link.text(): link for link in user.shown(QToolButton)}
    user.click(links["Read month first"])
    assert user.study.document.table.layout.date_order == "mdy"


def test_a_refused_file_is_opened_under_other_options(user):
    opened(user, "x,y\n10,1,5\n20,4,5\n10,7,9\n")
    user.session.notice.action()
    user.settle()
    dialog = user.find(ReadingDialog)
    lines = dialog.page.lines
    assert not dialog.ok.isEnabled()
    lines.view.setCurrentIndex(lines.view.model().index(1, 0))
    user.settle()
    user.click(lines.buttons[0])
    user.click(dialog.ok)
    assert user.study.document.table.names == ("10", "1", "5")
