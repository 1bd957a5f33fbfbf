"""The `tune` and `fit` jobs, and the confirmation of their results."""
