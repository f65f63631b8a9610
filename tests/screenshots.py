"""python -m tests.screenshots remakes the pictures in the docs from the real window."""

import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from explorer.gui.app import create_application, open_window
from explorer.gui.preferences import Preferences
from explorer.model.settings import Settings
from explorer.session.core import edits
from explorer.session.files.opening import open_sample
from explorer.session.pages.lessons import demonstrate, go_to_stage, take_lesson
from explorer.study.data.samples import ENGEL, PENGUIN_SEX, PENGUINS
from explorer.study.lessons import LESSONS
from explorer.study.lessons.base import Stage

FOLDER = Path(__file__).parents[1] / "assets" / "screenshots"
FRAME_MS = 120


def settle(window):
    QTest.qWait(100)
    while not window.driver.idle:
        QTest.qWait(50)
    return window.session.study


def picture(window):
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    size = image.width(), image.height()
    return Image.frombytes("RGBA", size, bytes(image.constBits())).convert("RGB")


def shoot(window, name):
    settle(window)
    picture(window).save(FOLDER / name, optimize=True)


def animate(window):
    open_sample(window.session, PENGUINS)
    study = settle(window)
    study.edit(edits.use, PENGUINS.using("flipper_length_mm"), Settings(alpha=0.15, start="zeros"))
    settle(window)
    frames = [picture(window)]
    window.commands["train"].trigger()
    while not window.driver.idle:
        QTest.qWait(FRAME_MS)
        frames.append(picture(window))
    # The finished run comes first, for viewers that show only one frame.
    palette = frames[-1].quantize(128)
    last, *rest = (
        f.quantize(palette=palette, dither=Image.Dither.NONE) for f in [frames[-1], *frames[:-1]]
    )
    durations = [2000, 800, *[FRAME_MS] * (len(rest) - 1)]
    last.save(FOLDER / "run.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def main(window):
    animate(window)

    open_sample(window.session, PENGUINS)
    study = settle(window)
    study.look(workspace="data")
    shoot(window, "data.png")

    study.look(workspace="descent", speed="instant")
    window.commands["train"].trigger()
    shoot(window, "converged.png")

    study.edit(edits.select, PENGUINS.using("species", *PENGUINS.selection.features, "sex"))
    window.commands["train"].trigger()
    settle(window).look(workspace="model", page="checks")
    shoot(window, "checks.png")

    open_sample(window.session, PENGUIN_SEX)
    settle(window).look(workspace="descent", speed="instant")
    window.commands["train"].trigger()
    shoot(window, "boundary.png")

    take_lesson(window.session, LESSONS[6])
    go_to_stage(settle(window), Stage.SEE_WHY)
    demonstrate(window.session.study)
    shoot(window, "lesson.png")

    Preferences().set("language", "pt_BR")
    Preferences().set("theme", "dark")
    window.restyle()
    open_sample(window.session, ENGEL)
    settle(window).set("holdout", 0.2)
    window.commands["train"].trigger()
    shoot(window, "portugues.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home, LANGUAGE="en")
        app = create_application()
        shown = open_window()
        shown.showNormal()
        shown.resize(1200, 760)
        main(shown)
        shown.close()
