"""Draws the plots that `session.plots` describes."""
