"""Stored documents of every format, the one way to change them, and their history."""
