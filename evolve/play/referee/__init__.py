"""Games with other people's programs, each in a process of its own."""
