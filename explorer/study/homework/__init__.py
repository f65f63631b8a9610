"""Checks what a student's own loop printed against the right loop, and names the slip."""
