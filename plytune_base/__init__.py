"""What every package needs: the error for bad input, and reading and writing files."""
