"""What all formats share. Plain Python: nothing here imports Django."""
