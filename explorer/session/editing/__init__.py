"""The edits that a user makes to columns, rows, points, θ and settings."""
