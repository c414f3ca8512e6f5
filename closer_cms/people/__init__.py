"""The pages on which a lead manages people."""
