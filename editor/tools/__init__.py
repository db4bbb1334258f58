"""Viewport tools. They take rays and modifiers, so they need no window."""
