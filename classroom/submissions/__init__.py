"""Submissions as they arrive: from a download to one runnable file for each student."""
