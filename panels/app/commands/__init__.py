"""The built-in commands, in groups by subject, and the context menu for nodes."""
