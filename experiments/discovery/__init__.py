"""The `discover` job."""
