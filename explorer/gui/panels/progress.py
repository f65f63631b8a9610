"""The progress of long work, with a way to cancel it."""

import time

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QProgressBar

from explorer.gui.controls.widgets import STRETCH, holding, icon_button, label, row
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import _

_QUIET_SECONDS = 0.3  # quicker work would only flash the bar


class JobProgress(View):
    """It keeps its room while it is empty, so that nothing moves when work starts."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._name, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName(_("Progress"))
        self._bar.setFixedWidth(160)
        cancel = icon_button("close-circle-outline", _("Cancel (Esc)"), self._cancel)
        self._content = holding(row(self._name, self._bar, cancel))
        self.setLayout(row(STRETCH, self._content))
        cancel.setFixedHeight(height := self.fontMetrics().height() + 6)
        self.setFixedSize(420, height)
        self.setContentsMargins(0, 0, 10, 0)

    def sizeHint(self) -> QSize:
        """The menu bar places its corner by this, and would put an empty one off the screen."""
        return self.size()

    def inputs(self) -> tuple[object, ...]:
        job = self.session.jobs.watched
        late = job and time.monotonic() - job.started > _QUIET_SECONDS
        return (job.label, round(100 * job.share)) if job and late else ()

    def refresh(self) -> None:
        job = self.session.jobs.watched
        self._content.setVisible(bool(self.inputs()))
        if job:
            self._name.setText(f"{job.label}…")
            self._bar.setValue(round(100 * job.share))

    def _cancel(self) -> None:
        if job := self.session.jobs.watched:
            job.cancel()
