"""Each course's player interface, behind one that deals in boards written as rows."""
