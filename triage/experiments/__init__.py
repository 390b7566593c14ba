"""The two papers' experiments, repeated on a labelled folder."""
