"""Releases: what is ready, the frozen files, their manifest and their feed."""
