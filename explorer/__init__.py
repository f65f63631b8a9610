"""Descent Explorer. The public API is `explorer.model`; every other module is internal."""
