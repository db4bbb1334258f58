"""The user's own settings, which apply to every scene: preferences and trusted folders."""
