"""One file for each page of the window: what it says, and what its buttons do."""
