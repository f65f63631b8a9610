"""Opening, saving, autosaving and swapping files."""
