"""Finding out how a function wants its board, from its source and by trying it."""
