"""Batches, verdicts, and who may approve what."""
