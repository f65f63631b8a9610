"""The side panel, which stays in all three workspaces."""
