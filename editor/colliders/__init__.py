"""Makes colliders from what bodies draw, and measures how far the two are apart."""
