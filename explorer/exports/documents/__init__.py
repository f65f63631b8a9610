"""A model as text: the report, the script, a notebook's view, and what is copied."""
