"""The frame around the workspaces: window, menus, toolbar, side panel and banners."""
