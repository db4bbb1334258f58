"""The dock that edits and shows a scene's input actions."""
