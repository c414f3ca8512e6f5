"""The admin site: its home page, its menu, and the classes that every page builds on."""
