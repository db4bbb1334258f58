"""The editor's view of the scene."""
