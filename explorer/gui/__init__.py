"""The window. It shows what `state` holds and asks it for changes; it decides nothing."""
