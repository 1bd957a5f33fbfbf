"""A module for each topic. A command shows the result of the API function of its name."""
