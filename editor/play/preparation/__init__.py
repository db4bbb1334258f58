"""Builds the next game of a large scene while the editor is idle, so that Play need not wait for it."""
