"""The material editor, and the inspector's row for a shared material."""
