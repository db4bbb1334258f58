"""A project's own behaviours and node types, written in Python."""
