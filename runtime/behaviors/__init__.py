"""Built-in game logic, one family a file."""
