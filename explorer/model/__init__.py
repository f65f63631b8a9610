"""Linear regression by gradient descent, on arrays. The names below are the public API."""

from typing import TYPE_CHECKING, Any

from explorer.model.descent import DivergenceError

if TYPE_CHECKING:
    from explorer.model.estimator import LinearRegression

__all__ = ["DivergenceError", "LinearRegression"]


def __getattr__(name: str) -> Any:
    """The estimator brings scikit-learn, which the window and the commands must not wait for."""
    if name != "LinearRegression":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from explorer.model.estimator import LinearRegression

    return LinearRegression
