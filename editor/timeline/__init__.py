"""The last minute of a run: what it looked like, and its numbers."""

MOST_STEPS = 60 * 60
