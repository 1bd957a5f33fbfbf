"""Running a user's program for its definitions, without its games and windows."""
