"""What draws on content, review and releases at once: the home page, the menu, imports and `serve`."""
