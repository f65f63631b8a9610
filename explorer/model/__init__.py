"""Linear regression by gradient descent, on arrays. The names below are the public API."""

from explorer.model.estimator import DivergenceError, LinearRegression

__all__ = ["DivergenceError", "LinearRegression"]
