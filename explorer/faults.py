"""What a user is told when something goes wrong, and where the details are kept."""

import contextlib
import traceback
from datetime import datetime

from platformdirs import user_log_path

from explorer.messages import Message, UserError, say


def explain(error: BaseException) -> Message:
    """Word an error for the user. An unexpected one is logged, and the message says where."""
    if isinstance(error, UserError):
        return error.message
    if isinstance(error, MemoryError):
        return say("There is not enough memory for this. Use fewer rows or columns.")
    log = user_log_path("descent-explorer", appauthor=False) / "errors.log"
    with contextlib.suppress(OSError):  # a full disk must not hide the first fault
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{details(error)}\n")
    return say(
        "Something unexpected went wrong ({kind}). The details are in {log}.",
        kind=type(error).__name__,
        log=log,
    )


def is_expected(error: BaseException) -> bool:
    return isinstance(error, UserError | MemoryError)


def details(error: BaseException) -> str:
    return "".join(traceback.format_exception(error))
