"""The job `review`: what is wrong with a player, and the positions that show it."""
