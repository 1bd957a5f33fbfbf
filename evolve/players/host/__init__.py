"""Running a user's Python program in a process of its own. This is the host's end."""
