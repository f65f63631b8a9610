"""What a session needs of whoever shows it: the window, or a script."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from explorer.messages import Message
from explorer.study.charts.palette import Palette
from explorer.study.explain.verdict import Tone
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source


class Host(Protocol):
    def wake(self) -> None:
        """Ask for `tick` to be called soon, and again for as long as it returns true."""

    def ask_open(self, title: str, kind: str, patterns: str) -> Path | None: ...

    def ask_save(self, title: str, stem: str, kinds: Mapping[str, object]) -> Path | None:
        """Ask where to save a file. `kinds` has a title for each suffix, the default first."""

    def ask_reading(
        self, source: Source, options: ReadOptions, apply: Callable[[ReadOptions], None]
    ) -> None: ...

    def show_model(self, name: str, model: TrainedModel) -> None: ...

    def picture(self) -> bytes:
        """The workspace on show, as a PNG."""

    def palette(self) -> Palette:
        """The colours of the plots on show."""

    def copy(self, text: str) -> None: ...

    def pasted(self) -> str: ...

    def remember(self, path: Path) -> None:
        """Add a path to the recent files."""


@dataclass(frozen=True, eq=False)
class Notice:
    tone: Tone
    message: Message
    button: Message | None = None
    action: Callable[[], object] | None = None
    details: str = ""  # of a fault, to copy
