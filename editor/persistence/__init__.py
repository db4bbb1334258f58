"""What the editor stores on disk: autosaves, view state, preferences and script trust."""
