"""Sample tables, installed as `explorer.data`."""
