"""The document, its edits and undo, the view state, and background jobs."""
