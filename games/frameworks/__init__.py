"""Classes in the style of aima-python, easyAI and Udacity's Isolation, as games.

Each is known by its methods, so no framework is imported. `objects`, `styles`, `state`,
`boards` and `building` are copied into exported players, so they use only the standard library.
"""
