"""Results go to standard output; notes and progress go to standard error."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import Progress as Bars
from rich.table import Table
from rich.text import Text

from explorer.exports.documents.command import offer_words, shell_line
from explorer.messages import Message, joined, say
from explorer.progress import Progress
from explorer.study.explain.coefficients import TextTable
from explorer.tables.note import Note

_QUIET_SECONDS = 0.5
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Text less its control characters, so that a column's name cannot steer the terminal."""
    return _CONTROL.sub(" ", str(text))


def tell(text: object) -> None:
    print(printable(text), file=sys.stderr)


def tell_notes(notes: Iterable[Message]) -> None:
    for note in notes:
        tell(say("Note: {note}", note=with_remedy(note)))


def with_remedy(message: Message) -> Message:
    """A message, with the flags that do what its button does in the window."""
    offer = message.offer if isinstance(message, Note) else None
    words = offer_words(offer) if offer else []
    return with_flags(message, offer.label, words) if offer and words else message


def with_flags(message: Message, label: Message, words: list[str]) -> Message:
    return joined(message, say("[{label}: {flags}]", label=label, flags=shell_line(words)))


def show(text: object = "") -> None:
    print(printable(text))


def show_grid(grid: TextTable) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for index, name in enumerate(grid.header):
        table.add_column(
            Text(printable(name)), justify="right" if index else "left", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 200)
    with console.capture() as captured:
        console.print(table)
    print(f"\n{captured.get()}", end="")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A progress bar, which appears only on a terminal and once the work has proved long."""
    bars = Bars(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, due = bars.add_task(label, total=1.0), time.monotonic() + _QUIET_SECONDS
    watched = sys.stderr.isatty()

    def report(share: float) -> None:
        if watched and time.monotonic() > due:
            bars.start()
            bars.update(task, completed=share)

    try:
        yield report
    finally:
        if bars.live.is_started:
            bars.stop()
