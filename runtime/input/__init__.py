"""Actions, key codes and tapes."""
