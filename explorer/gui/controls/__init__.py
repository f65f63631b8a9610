"""Plain controls and builders, which know nothing of the session."""
