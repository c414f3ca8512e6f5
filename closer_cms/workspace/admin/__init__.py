"""The pages that all formats share, and the classes that their own pages extend."""
