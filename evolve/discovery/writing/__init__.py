"""Writing terms into a user's own evaluator, in that file's style and names."""
