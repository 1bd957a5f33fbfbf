"""The `tournament` job."""
