def choose(options, side):
    """The board to move to, or None if there is none."""
    return options[0] if options else None
