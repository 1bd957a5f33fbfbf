"""The Konane course."""
