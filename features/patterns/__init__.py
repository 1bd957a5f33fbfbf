"""Lookup tables over groups of squares. A pattern's value is the sum of the entries looked up."""
