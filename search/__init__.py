"""One alpha-beta search for every game, and the compiler that links it to each."""
