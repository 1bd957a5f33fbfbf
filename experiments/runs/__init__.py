"""Named, resumable runs: the workspace and MLflow."""
