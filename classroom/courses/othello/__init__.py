"""The Othello course."""
