"""The Cut tool, and the handles of cuts."""
