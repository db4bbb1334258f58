"""The engine: what a game needs to run."""
