"""The defaults that the API and the command line share."""

FEATURES = "core"
START = "fit"
SAMPLER = "cmaes"
TUNE_DEPTH = 3
TUNE_GAMES = 40_000
CONFIRMATION_GAMES = 2000
MATCH_GAMES = 1000
SPRT_GAMES = 100_000  # the most that a sequential test plays
FIT_DEPTH = 2
FIT_GAMES = 20_000
EXPERIMENT_DEPTH = 2
EXPERIMENT_GAMES = 15_000  # for each of an experiment's tunes
REPEATS = 3
MARGIN = 20.0
DEPTHS = "2,3,4"
