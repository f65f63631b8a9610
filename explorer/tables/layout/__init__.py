"""Where the table is among the rows: the separator, the header, and the rows that are data."""
