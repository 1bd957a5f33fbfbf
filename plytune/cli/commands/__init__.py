"""A module for each topic. A command runs the function of its name, and prints the result."""
