"""Everything that can play: what a PLAYER means, and the programs that run outside."""
