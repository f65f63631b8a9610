"""A workspace as a PNG, sharp enough for a slide."""

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from explorer.gui import theme
from explorer.gui.plots.canvas import Canvas

_RATIO = 2.0


def picture_of(workspace: QWidget) -> bytes:
    """Less the small buttons, which mean nothing on a slide."""
    ratio = max(_RATIO, workspace.devicePixelRatio())
    pixmap = QPixmap(workspace.size() * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(theme.current()["window"])
    canvases = [each for each in workspace.findChildren(Canvas) if each.isVisible()]
    buttons = [each for each in workspace.findChildren(QToolButton) if each.isVisible()]
    icons = {each: each.icon() for each in buttons if each.property("role") == "icon"}
    for button in icons:
        button.setIcon(QPixmap())
    for canvas in canvases:
        canvas.sharpen(ratio)
    workspace.render(pixmap)
    for canvas in canvases:
        canvas.sharpen(None)
    for button, icon in icons.items():
        button.setIcon(icon)
    buffer = QBuffer()
    pixmap.save(buffer, "PNG")
    return bytes(buffer.data().data())
