"""A game with people at the board: one session, shown in a window or in the terminal."""
