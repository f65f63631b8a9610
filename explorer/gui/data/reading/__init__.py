"""How a file is read: shown in the Data workspace, and in a dialog for a file that is not open."""
