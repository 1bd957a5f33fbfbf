"""What leaves plytune: tables, write-ups and exported players."""
