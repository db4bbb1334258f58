"""Renames and moves files, and updates the scenes and assets that use them."""
