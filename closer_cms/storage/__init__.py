"""The database itself: its write lock, and bringing its tables up to date."""
