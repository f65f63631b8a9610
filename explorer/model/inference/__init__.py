"""Standard errors, tests and diagnostics of an optimum."""
