"""The small docks: undo history, log and problems."""
