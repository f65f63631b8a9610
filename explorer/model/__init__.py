"""Linear models by gradient descent, on arrays. The names below are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from explorer.model.descent import DivergenceError

if TYPE_CHECKING:
    from explorer.model.estimator import LinearRegression, LogisticRegression, PoissonRegression

__all__ = ["DivergenceError", "LinearRegression", "LogisticRegression", "PoissonRegression"]


def __getattr__(name: str) -> Any:
    """The estimators bring scikit-learn, which the window and the commands must not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("explorer.model.estimator"), name)
