"""The open scene's JSON, and the transactions, undo history and selection that edit it."""
