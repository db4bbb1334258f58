"""Creating prefabs, and keeping their instances up to date."""
