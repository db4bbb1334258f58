"""Records the last minute of a run, so that it can be scrubbed and its values plotted."""

MAX_REPLAY_STEPS = 60 * 60
