"""What each plot shows, as plain numbers, so that the window and the report draw the same."""
