"""A tuned evaluator as one standard-library file, in the form that its game has in `forms`."""
