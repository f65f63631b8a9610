"""Opening, saving, autosaving, swapping, exporting and copying."""
