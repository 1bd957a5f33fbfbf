"""The sections of a write-up. Each sentence is chosen by what the data show."""
