"""Starts the command line for a command or an option, and otherwise the window."""

import sys
from pathlib import Path

from explorer import child
from explorer.messages.language import set_language, system_language

_COMMANDS = ("train", "predict", "columns")


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == [child.FLAG]:
        return child.work(arguments[1])
    set_language(system_language())
    if len(arguments) > 1 or any(word in _COMMANDS or word.startswith("-") for word in arguments):
        from explorer.cli.main import run

        return run(arguments)
    from explorer.gui.app import launch

    return launch(Path(arguments[0]) if arguments else None)


if __name__ == "__main__":
    sys.exit(main())
