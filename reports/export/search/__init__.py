"""The exported players' fast search. Like `players`, this code is copied into exported files."""
