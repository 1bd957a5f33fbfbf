"""What every package needs: the error for bad input, and reading and writing files."""

PACKAGES = (
    *("plytune_base", "games", "features", "search", "evolve"),
    *("experiments", "reports", "classroom", "plytune"),
)
