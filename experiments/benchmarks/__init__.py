"""Measurements of speed and of the tuner, each beside a rival in the same run."""
