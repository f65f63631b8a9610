"""Descent Explorer. `train`, `load` and `explorer.model` are public; all else is internal."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.api.model import load, train

__all__ = ["load", "train"]


def __getattr__(name: str) -> Any:
    """They bring pandas, which a launch must not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from explorer.api import model

    return getattr(model, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
