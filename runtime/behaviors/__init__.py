"""Built-in game logic."""
