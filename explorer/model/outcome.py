"""How a run ended."""

from enum import StrEnum


class Outcome(StrEnum):
    """Records store each by its place, so a new one goes last."""

    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"
    STOPPED = "stopped"
