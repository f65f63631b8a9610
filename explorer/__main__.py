"""Starts the command line for a command or an option, and otherwise the window."""

import gc
import os
import sys
from pathlib import Path

from explorer import child
from explorer.messages import Message, say
from explorer.messages.language import set_language, system_language

_COMMANDS = ("train", "predict", "columns", "check")


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == [child.FLAG]:
        return child.work(arguments[1])
    set_language(system_language())
    os.environ.pop("MPLBACKEND", None)  # matplotlib will not load with one that it cannot find
    if len(arguments) > 1 or any(word in _COMMANDS or word.startswith("-") for word in arguments):
        from explorer.cli.main import run

        return run(arguments)
    if sys.platform == "linux" and (obstacle := _obstacle_to_a_window()):
        print(obstacle, file=sys.stderr)
        return 2
    # BLAS threads spin after each small product, which costs the window a third of its frames.
    os.environ.update(child.ONE_BLAS_THREAD)
    gc.disable()  # imports leave no garbage to search for, and the window collects its own
    from explorer.gui.app import launch

    return launch(Path(arguments[0]) if arguments else None)


def _obstacle_to_a_window() -> Message | None:
    from explorer.qt_libraries import blocking_libraries

    if missing := blocking_libraries():
        return say(
            "The window needs libraries that this system lacks: {libraries}. "
            "On Debian and Ubuntu, install them with: sudo apt install {packages}",
            libraries=", ".join(missing),
            packages=" ".join(missing.values()),
        )
    return None


if __name__ == "__main__":
    sys.exit(main())
