"""The viewport's tools. They take rays and modifier keys as input, so they need no window."""
