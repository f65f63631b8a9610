"""The one path from the state to the screen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from explorer.gui.state import Desk, State


class View(QFrame):
    """Redraws when it is visible and what it depends on has changed."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._drawn: tuple[object, ...] | None = None
        state.changed.connect(self.sync)

    def inputs(self) -> tuple[object, ...]:
        """All that `refresh` reads, other than the desk itself."""
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    @property
    def desk(self) -> Desk:
        if self.state.desk is None:
            raise RuntimeError("This view needs an open table")
        return self.state.desk

    def release(self) -> None:
        """Drop what is held of a study that was closed: its table may take gigabytes."""

    def sync(self) -> None:
        if self._drawn and self._drawn[0] is not self.state.desk:
            self._drawn = None
            self.release()
        if self.isVisible():
            inputs = (self.state.desk, *self.inputs())
            if inputs != self._drawn:
                self._drawn = inputs
                self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.sync()
