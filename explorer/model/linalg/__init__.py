"""The numerical core: rows compressed to R, and least squares on it."""
