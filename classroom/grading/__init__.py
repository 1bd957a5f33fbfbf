"""The `grade` job: running students' code against a reference, and giving marks."""
