"""Closer question packs."""
