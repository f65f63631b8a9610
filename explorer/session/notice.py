"""The result of a command, or a problem, with the button that mends it."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.messages import Message
from explorer.study.explain.verdict import Tone


@dataclass(frozen=True, eq=False)
class Notice:
    tone: Tone
    message: Message
    button: Message | None = None
    action: Callable[[], object] | None = None
    details: str = ""  # of a fault, to copy
