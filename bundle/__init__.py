"""Builds the app for people who have no Python. It is not part of the package."""
