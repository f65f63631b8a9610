"""What comes in from files, and what goes out to files and the clipboard."""
