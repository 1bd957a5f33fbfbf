"""The defaults that the API and the command line share."""

FEATURES = "core"
SAMPLER = "cmaes"
TUNE_DEPTH = 3
TUNE_GAMES = 40_000
CONFIRMATION_GAMES = 2000
MATCH_GAMES = 1000
SPRT_GAMES = 100_000  # the most that a sequential test plays
