"""The MLflow UI: its server, and the views that links open."""
