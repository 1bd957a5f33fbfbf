"""The command `review`."""

import plytune
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.options.review import ReviewOptions


@command
def review(options: ReviewOptions, result: "plytune.ReviewResult") -> Words:
    print(result, end="\n\n")
    if len(result.bugs):  # once they are mended
        return "review", options.game, options.player
    if result.rows["term"].isna().all():
        return "match", options.game, options.player, "baseline"
    return "analyze", options.game, result.rows["position"][0], "--player", options.player
