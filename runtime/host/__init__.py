"""Where the runtime meets Qt: the game view, key codes and gamepads."""
