"""A field that pops up to take a column's new name."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from explorer.gui.controls.widgets import column, described, label, with_role
from explorer.messages import _, say, shortened
from explorer.session.renaming import rename_column
from explorer.session.session import Session
from explorer.study.data.changes import MAX_NAME_LETTERS


def ask_name(session: Session, name: str, near: QWidget, at: QPoint | None = None) -> None:
    popup = with_role(QFrame(near, Qt.WindowType.Popup), "card")
    popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    field = described(QLineEdit(name, maxLength=MAX_NAME_LETTERS), _("New name"))
    field.setMinimumWidth(field.fontMetrics().horizontalAdvance("0") * 30)
    field.selectAll()
    field.returnPressed.connect(lambda: rename_column(session, name, field.text()))
    field.returnPressed.connect(popup.close)
    title = label(say("Rename “{name}”", name=shortened(name, 28)), "title")
    hint = label(_("Enter renames it. The file stays as it is."), "caption")
    popup.setLayout(column(title, field, hint, margin=8, gap=4))
    popup.move(near.mapToGlobal(at or near.rect().topLeft()))
    popup.show()
    field.setFocus()
