"""Bytes → rows of cells: text, workbooks and the other formats."""
