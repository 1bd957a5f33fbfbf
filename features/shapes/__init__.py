"""Discovered features as data: a few squares with a test on each, and their words and code."""
