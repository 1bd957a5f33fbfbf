"""Alpha-beta in plain Python, for an evaluator that is a user's own function.

It runs in that function's process, so it imports nothing but the games.
"""
