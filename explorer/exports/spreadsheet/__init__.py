"""A model as live formulas: a workbook of its own, or one formula for the user's sheet."""
