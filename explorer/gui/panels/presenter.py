"""What presentation mode has in place of the toolbar and the side panel."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton

from explorer.gui.actions import Actions
from explorer.gui.controls.widgets import label, link, row, with_role
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import _


class PresenterBar(View):
    """The study's title, or why it cannot train; Train and Step; and the way out."""

    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__(driver)
        self.title = label()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        train, step = QToolButton(), QToolButton()
        for button, name in (train, "train"), (step, "step"):
            button.setDefaultAction(actions[name])
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        with_role(train, "primary")
        train.setMinimumWidth(self.fontMetrics().horizontalAdvance(_("Resume")) + 70)
        leave = link(_("Leave (Esc)"), actions["present"].trigger, actions["present"].text())
        layout = row(self.title, train, step, leave)
        layout.setContentsMargins(8, 0, 0, 0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def sync(self) -> None:
        self.setVisible(bool(self.session.study and self.study.view.presenting))
        super().sync()

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.handout, self.study.obstacle

    def refresh(self) -> None:
        obstacle, title = self.study.obstacle, self.study.document.handout.title
        with_role(self.title, "refused" if obstacle else "title").setText(str(obstacle or title))
