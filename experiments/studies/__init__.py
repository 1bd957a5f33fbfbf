"""The jobs that compare: `compare`, `ablate`, `select`, `depths` and `sweep`."""
