"""Everything in one file, which restores into SQLite and PostgreSQL alike."""
