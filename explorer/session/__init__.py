"""The open document, its edits, undo, runs, jobs and autosave: all of the window but its looks."""
