"""What `pylex tag` reads, and the ways in which results are written."""
