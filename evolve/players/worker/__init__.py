"""What runs inside a player's process. `main` is the way in."""
