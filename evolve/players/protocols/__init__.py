"""The text protocols by which engines are played, and by which ours are served."""
