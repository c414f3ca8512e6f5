"""Working together: threads, assignments, the inbox and notifications."""
