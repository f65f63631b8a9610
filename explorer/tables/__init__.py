"""File → typed table. Import `reader` late: it brings in pandas, which is slow to load."""
