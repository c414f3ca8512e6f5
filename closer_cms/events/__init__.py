"""A record of who did what, which every action adds to."""
