"""The document, its edits and undo, the view state, background jobs, and their storage."""
