"""Saved cases: named walks and tried inputs, with the outcomes that they should keep."""
