"""The rules of a user's class with numpy arrays, compiled as they stand.

They are compiled apart from the search, which calls them by address, so an edit of the rules
leaves the search as it was. The search holds a position as words, with the state packed in them.
"""
