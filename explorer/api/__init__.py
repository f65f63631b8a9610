"""The face for Python: `explorer.train` and `explorer.load`. It gives what `train` gives."""
