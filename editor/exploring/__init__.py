"""Explore in the editor: runs the search for a tab, and keeps what it finds. The search is imported at first use."""
