"""The rules of Closer packs, as plain functions from JSON to findings."""
