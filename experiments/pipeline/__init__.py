"""The `pipeline` job: its stages, and how a budget is shared among them."""
